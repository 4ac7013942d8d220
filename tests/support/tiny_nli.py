"""An NLI model with seeded random weights."""

from . import tiny_models

LABELS = ("entailment", "neutral", "contradiction")


def nli(labels=LABELS, window=512):
    import transformers

    tokenizer = tiny_models.bert_tokenizer(model_max_length=window)
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        max_position_embeddings=window,
        initializer_range=0.5,
        id2label=dict(enumerate(labels)),
        **tiny_models.BERT_SHAPE,
    )
    return tiny_models.seeded(transformers.BertForSequenceClassification, config), tokenizer
