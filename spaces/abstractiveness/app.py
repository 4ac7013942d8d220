"""The Space of abstractiveness."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.abstractiveness import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
