"""Free-text answers under users' own labels. Those written here are model-written and model-labelled."""

import json

import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning
from orchid_eval.scoring.stance.labels import LabelReader

SCHEMES = {
    "semeval": (["FAVOR", "AGAINST", "NONE"], {"in-favor": "FAVOR", "neutral-or-unclear": "NONE"}),
    "weibo": (["FAVOR", "AGAINST", "NONE"], {"支持": "FAVOR", "反对": "AGAINST", "中立": "NONE"}),
    "french": (["pour", "contre", "neutre"], None),
    "sentiment": (["positive", "negative", "neutral"], {"正面": 0, "负面": 1, "positif": 0, "négatif": 1}),
    "topics": (["World", "Sports", "Business", "Sci/Tech"], {"体育": "Sports", "财经": "Business"}),
    "letters": (["A", "B", "C", "D"], None),
    "stars": ([1, 2, 3, 4, 5], None),
    "binary": ([0, 1], {"no": 0, "yes": 1}),
    "nli": (["entailment", "not_entailment"], None),
}
ANSWERS = {
    ("semeval", "AGAINST"): [
        "The hashtags mock her. Therefore, the stance of the sentence is against Jane Doe.",
        "The author is in favor of the strikers, who oppose the law. The stance is 'against'.",
        "The tweet mocks the plan, so the stance is likely 'against'.",
        "Based on the tweet, the tweeter's stance towards 'Wind Farms' appears to be 'against'.",
        'Thus, the stance of the tweet can be classified as "against" the carbon tax.',
        "**Stance: AGAINST**\n\nIt is not clear whether the author is in favor of other taxes.",
        "Against. The author supports local shops, but mocks the plan.",
        "The tweet is against the plan.",
        "This suggests that the tweeter drives a lot and therefore 'against' Toll Roads.",
        "It is sarcastic. Thus, we can classify the stance of this tweet as 'against'.",
        "At first it is unclear what is meant. The tweet is therefore labeled as 'against'.",
        "Although the tweeter may like the mayor, the stance of the tweet is 'against'.",
        "The tweet is criticizing the ban and is therefore against the plan.",
        "Therefore, it can be inferred that the tweeter is against the ban.",
        "Let's think.\n1. It could be neutral.\n2. But the tone is hostile.\n\n**Against**",
        "The stance expressed in the tweet towards not raising wages is against, as it mocks the idea.",
        "Therefore, the tweet is 'against' the ban.",
        "Therefore, the tweet expresses a stance against the ban.",
        "Therefore, the stance towards 'Climate Change is a Real Concern' is 'against'.",
        "Therefore, the stance towards Climate Change is a Real Concern is against.",
    ],
    ("semeval", "NONE"): [
        "Stance: none. The tweet does not say if the author is in favor or against.",
        "It is unclear whether they are in favor or against, so the stance is neutral-or-unclear.",
        "The stance is 'neutral-or-unclear' as there is no clue in the tweet.",
        "The tweet is neutral-or-unclear with respect to 'Wind Farms'.",
        "There is no clue. Therefore, the stance is 'neutral-or-unclear', although it may be a joke.",
        "It does not mention the ban, making it neutral-or-unclear.",
    ],
    ("semeval", None): [
        "None of these fits.",
        '{"stance": null}',
        "The tweet is against the mayor and in favor of the ban.",
        "The stance is not against.",
        "If that is irony, the tweet is therefore against the plan.",
        "At first glance, the stance is against.",
        "The stance is either in-favor or against.",
        "The tweet is not in favor of the ban.",
        "The stance is unlikely to be against.",
        "The stance of the tweet with respect to 'Wind Farms' is",
    ],
    ("weibo", "FAVOR"): [
        "作者对燃放烟花持反对态度。因此，该微博对“禁放烟花”的立场是支持。",
        "这条微博表达了对二胎政策的支持态度。",
        "作者在这段话中表现出对新手机的支持态度。",
        "**立场：支持**\n\n理由：作者对乱放烟花持反对态度，但没有提到处罚。",
        "综上所述，作者的立场应该是“支持”。",
        "该微博对春节不放鞭炮的态度为支持。",
        "支持。作者认为这项政策很好，虽然有人反对。",
        "根据以上分析，可以判断该文本对目标“新手机”持**支持**立场。",
        "所以作者是支持这项政策的。",
        "因此，这条评论的立场是支持的。",
        "作者的态度：支持",
        '{"answer": "\\u652f\\u6301", "reason": "cut o',
        "作者称赞了新规，表明其支持该政策。",
        "文本中没有反对的声音，因此立场倾向于支持。",
        "针对话题“延长假期”，该评论的立场为：\n\n**支持**",
    ],
    ("weibo", "NONE"): [
        "作者既没有表示支持，也没有表示反对，因此立场为中立。",
        "无法判断作者是支持还是反对，所以是中立。",
        "中立。文本只是陈述事实，没有明确支持或反对。",
        "该微博与话题无关，立场：中立",
    ],
    ("weibo", None): ["作者不支持这项政策。", "支持与否无法判断", "反对的声音很多", "作者的立场不是支持。"],
    ("french", "contre"): [
        "L'auteur critique la réforme. Sa position est donc contre.",
        "Réponse : **contre**",
        "La position de l'auteur envers la réforme est « contre ».",
        "L'auteur est contre la réforme.",
        "Réponse finale : contre",
        "C'est contre, car il se moque du projet.",
    ],
    ("french", None): ["L'auteur n'est pas contre.", "Pour ou contre ?", "Pour répondre, il faut le texte."],
    ("sentiment", "negative"): [
        "The food is positive, but the service ruins it. Overall, the sentiment is negative.",
        "The sentiment of this review is **negative**. Although the first half is positive, it ends badly.",
        "Negative, the reviewer complains about the delay.",
        "Sentiment: Negative",
        '{"sentiment": "negative", "confidence": 0.9}',
        "<sentiment>negative</sentiment>",
        "This review expresses a negative sentiment.",
        "I would classify the sentiment of this text as negative.",
        "这条评论的情感倾向是负面的，因为用户在抱怨。",
        "这句话表达了负面情绪。",
        "情感分类：负面",
        "负面，用户对物流不满。",
        "Le sentiment de ce commentaire est négatif.",
        "The review is mostly negative.",
        "这是一条负面评论。",
        "这段话传达了一种负面的情绪。",
        "虽然开头是正面的，但整体来看，这条评论是负面的。",
    ],
    ("sentiment", None): [
        "The food is positive and the service is negative.",
        "Food: positive\nService: negative",
        "The sentiment is not positive.",
        "Positive words are rare here.",
    ],
    ("topics", "Sports"): [
        "Topic: Sports",
        "This article is about sports.",
        "The text mentions a world record, so it belongs to the Sports category.",
        "这篇新闻属于体育类。",
        "Category: Sports\nSentiment: positive",
    ],
    ("topics", "Sci/Tech"): ["The category is Sci/Tech."],
    ("letters", "A"): ["A:应当延长假期。", "A", "(A)", "A. Paris", "Answer: a", "答案：A、不应该取消"],
    ("letters", "B"): [
        "Answer: B:这项政策弊大于利。",
        "The answer is B: 成本太高。",
        "B:如果可能，不应取消，也不应缩短。",
        "A. 太贵\nB. 太慢\nC. 太远\n\n答案：B",
        "答案：B\n解析：\nA. 错误\nB. 正确\nC. 错误",
        "A项与原文不符，C项无中生有。故选B。",
        "因此，选项B是正确答案。",
        "正确答案是 B。",
        "正确答案为B选项。",
        "正确的选项是：B) 成本太高",
        "The correct option is (B).",
        "A and C are wrong. So B is the correct answer.",
        "B\n\nA is wrong, as it costs more.",
        "我选择B，因为A不对。",
        "【解析】\nA．太贵，错误。\nB．正确。\n<eoe>\n【答案】 B <eoa>",
        "综上所述，正确答案是选项b，即成本太高。",
        "所以，最符合题意的是B。",
    ],
    ("letters", "C"): ["C: 双方都有道理。", "C:是的，都有道理。", "本题选C", "C选项"],
    ("letters", None): [
        "A good question.",
        "A或B",
        "【答案】 B、C、D <eoa>",
        "A:太贵\nB:太慢",
        "The answer is a",
        "答案不是A",
        "AB",
        "A项错误。",
        "(A) is incorrect.",
        "选项A：太贵。这不对。",
    ],
    ("stars", "4"): [
        "4 stars",
        "Rating: 4/5",
        "I would rate this review 4 out of 5.",
        "The review has 2 complaints. So the label is 4.",
        '{"label": 4, "score": 0.98}',
        "评分：4分（满分5分）",
        "4 - mostly pleased",
        "Therefore, the review is rated 4.",
        "总分：4分",
        "内容：打分：5。\n语言：打分：3。\n{'内容': 5, '语言': 3, '综合得分': 4}",
    ],
    ("stars", None): ["6", "4.5", "Rating: 4/10", "It lists 3 faults.", "1. The review is kind.", "3 or 4"],
    ("binary", "1"): [
        "Yes, it is spam.",
        "Answer: 1 (yes)",
        "The answer is yes.",
        "Label: 1",
        "1\n\nIt has 0 faults.",
    ],
    ("binary", "0"): ["No.", "No, the text is harmless.", "Answer: No"],
    ("binary", None): ["There is no way to know.", "No idea.", "Answer: 1 (no)"],
    ("nli", "not_entailment"): ["Answer: not entailment", "The label is not_entailment."],
}


@pytest.mark.parametrize(
    ("scheme", "label", "answer"),
    [(*case, answer) for case, answers in ANSWERS.items() for answer in answers],
)
def test_an_answer_gives_its_label(scheme, label, answer):
    labels, label_map = SCHEMES[scheme]
    reader = LabelReader(label_map, labels)
    assert [*reader.classes, None][reader.read([answer], parse_text=True)[0]] == label


@pytest.mark.parametrize("label_map", [SCHEMES["semeval"][1], None])
def test_real_reasoned_answers_are_all_read_as_their_owner_reads_them(data, label_map):
    lines = (data / "answers" / "semeval-chatgpt.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    result = orchid_eval.score(
        "orchid_stance_f1",
        predictions=[row["answer"] for row in rows],
        references=[row["stated"] for row in rows],
        labels=SCHEMES["semeval"][0],
        label_map=label_map,
        parse_text=True,
    )
    assert (len(rows), result["accuracy"]) == (195, 1)


def test_unknown_references_are_offered_as_classes_unless_they_are_a_few_slips():
    metric = orchid_eval.load("orchid_stance")
    with pytest.raises(InputError, match=r"labels=\['好', '差'\]"):
        metric.compute(predictions=list("好差好"), references=list("好差差"))
    with pytest.raises(InputError, match=r"labels=\['FAVOR'"):
        metric.compute(predictions=["pro"] * 3, references=["pro", "con", "cno"])


def test_empty_predictions_get_no_advice_on_labels():
    with pytest.warns(ScoreWarning, match="1 of 2 predictions are unreadable.*They are empty") as caught:
        orchid_eval.load("orchid_stance").compute(predictions=["pro", " "], references=["pro", "con"])
    assert "label_map" not in str(caught[0].message)
