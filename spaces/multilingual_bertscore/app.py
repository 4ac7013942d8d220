"""The Space of multilingual_bertscore."""

from orchid_eval.ui.layout import launch, space
from orchid_eval.ui.pages.bertscore import PAGE

demo = space(PAGE)

if __name__ == "__main__":
    launch(demo)
