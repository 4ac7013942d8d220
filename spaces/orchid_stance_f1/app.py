"""The Space of orchid_stance_f1."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.stance import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
