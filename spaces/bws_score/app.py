"""The Space of bws_score."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.bws import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
