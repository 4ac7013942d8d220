"""The Space of french_rouge."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.french_rouge import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
