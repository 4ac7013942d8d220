"""The Space of chinese_rouge."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.chinese_rouge import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
