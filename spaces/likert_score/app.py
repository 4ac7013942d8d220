"""The Space of likert_score."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.likert import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
