"""The Space of faithfulness."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.faithfulness import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
