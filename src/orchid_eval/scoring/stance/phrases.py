"""The English and Chinese words by which an answer is read. Patterns see simplified, case-folded text.

Before they apply, each name of a class has become a mark: ⟦=0⟧ for a noun that means class 0, ⟦+0⟧ for a verb
of support, ⟦-1⟧ for one of opposition, and ⟦*⟧ for a list of several classes.
"""

import re

# For each stance, its nouns and its verbs.
WORDS = {
    "pro": (
        ("pro", "正方", "支持方", "affirmative", "proposition side"),
        (
            *("支持", "赞成", "赞同", "同意", "support", "supports", "supporting", "supportive"),
            *("favor", "favour", "favors", "favours", "agree", "agrees"),
        ),
    ),
    "con": (
        ("con", "反方", "反对方", "negative side", "opposition side"),
        ("反对", "against", "oppose", "opposes", "opposing", "opposed", "disagree", "disagrees"),
    ),
    "mixed": (("mixed", "混合"), ()),
    # The third class of NLPCC, SemEval and C-STANCE.
    "neutral": (("neutral", "none", "中立"), ()),
}
KEYS = (
    *("stance", "label", "class", "classification", "category", "side", "position"),
    *("立场", "标签", "类别", "分类", "持方", "态度"),
)
# The traditional form of each character in this file.
TO_SIMPLIFIED = str.maketrans(
    "贊對場標籤類別態綜總見終體來顯實際認爲為覺斷確這說説釋該個辯議論題點觀張條發話講內詞陳評達現結堅決應"
    "當屬於歸註記選擇邊陣營嗎駁擊質詢問針稱過僅沒無難準許設則麼開頭後時還纔錯誤寫慮細請雙兩輸戶",
    "赞对场标签类别态综总见终体来显实际认为为觉断确这说说释该个辩议论题点观张条发话讲内词陈评达现结坚决应"
    "当属于归注记选择边阵营吗驳击质询问针称过仅没无难准许设则么开头后时还才错误写虑细请双两输户",
)


def _any(english: str, chinese: str = "") -> str:
    """A pattern for any of these phrases, which are patterns between bars. English ones are whole words."""
    return rf"(?:(?<![a-z])(?:{english})(?![a-z]) ?{'|' * bool(chinese)}{chinese})"


# A clause states a class only if all of it fits STATEMENT. Any word that is not here makes it a mere mention.
_THEREFORE = _any(
    "so|therefore|thus|hence|overall|ultimately|in (?:conclusion|summary|short)",
    "因此|所以|因而|故而?|综上(?:所述)?|总之|(?:由此)?可见|最终|[总整]体(?:来看|而言|上)?",
)
_OPENING = _any(
    "and|but|clearly|actually|i (?:think|believe|conclude|would say)|i'd say|that"
    "|(?:this|which) (?:means|shows|indicates)|(?:analysis|reason|reasoning|explanation):",
    "但是?|而|显然|其实|实际上|我(?:认为|觉得|判断)|(?:可以?)?(?:判断|判定|看出|确定)|这?(?:说明|表明)|(?:分析|理由|解释):",
)
_SPEECH = "speaker|debater|author|utterance|statement|text|passage|speech|argument|remark|comment|tweet|post"
_VERDICT = "stance|position|side|answer|label|classification|category|verdict|conclusion"
_MOTION = _any(
    "(?:the|this) (?:debate |given )?(?:motion|resolution|topic|proposition)",
    "(?:该|本|此|这[一个])?[辩命议论]题",
)
# These may be the motion, or something that the opponents said.
_VIEW = _any(
    "(?:the|this) (?:given )?(?:claim|statement|target)", "(?:该|此|这[一个])(?:论点|观点|主张|说法)"
)
_THE_SPEECH = f"(?:the|this) (?:given )?(?:{_SPEECH})"
_SUBJECT = _any(
    f"it|this|he|she|(?:{_THE_SPEECH}(?:'s)?|the|my|his|her|its)(?: overall| final| correct)?"
    f"(?: (?:{_VERDICT}))?(?: expressed| taken)?(?: (?:of|in|for|by) {_THE_SPEECH})?(?: here)?|{_VERDICT}",
    "(?:(?:[该此这本其他她它]|上述|以上)一?[段个条篇句番位名]?)?"
    "(?:的?(?:发言[者人]?|说话[者人]|辩手|[作讲]者|话|文本|文字|内容|言论|辩词|陈词|评论)){0,2}"
    "所?(?:表达|持有?|代表|体现)?的?(?:整体|总体)?(?:立场|观点|态度|标签|答案|类别|持方|结论)?|我的(?:判断|结论)",
)
_ADVERB = _any(
    "clearly|definitely|strongly|firmly|obviously|explicitly|therefore|thus|best|would|should|must|can",
    "明显|显然|明确地?|坚决|应该|应当|应|就|确实|实际上|实|可以?|被|[总整]体上?",
)
_IS = _any(
    "is|be|belongs|comes|represents|takes|taking|adopts|holds|expresses|reflects|argues|arguing|speaks"
    "|speaking|sides|falls under|(?:classified|labell?ed|categori[sz]ed) as|indicating|making it"
    f"|i(?: would|'d|'ll)? (?:say|choose|go with|(?:classify|label) (?:it|this|{_THE_SPEECH}) as)",
    "是|为|属于?|来自于?|出自|代表了?|站在|持有?|归[为入于]|(?:判定?|判断|归类|分类|标注|标记)为|我?选择?"
    "|表[达示]了?|体现了|回答",
)
_LINK = _any("on|from|for|in|with|of|to|an?|the|clear|strong")
_SIDE = _any(
    "side|stance|team|speaker|debater|category|one|of the debate",
    "立场上?|态度|一[方边]|这一?边|阵营|发言|陈词|辩手|[一二三四]辩|类别?",
)
_OPINION = _any("position|view|viewpoint|argument|perspective", "观点|论点|主张")
_TAIL = rf"(?:[-的]?{_SIDE}){{0,2}}"
_INTRODUCTION = rf"(?:(?P<therefore>{_THEREFORE})|{_OPENING}){{0,4}}{_SUBJECT}?(?:{_ADVERB}|{_IS}){{0,4}}"
_CLASS = r"⟦[=+-](?P<class>\d+)⟧ ?"
THEREFORE = re.compile(_THEREFORE)
BARE = re.compile(rf"{_any('the')}?{_CLASS}(?:side|stance|立场)?")
STATEMENTS = [
    # "So, con."
    re.compile(rf"(?:{_THEREFORE}|{_any('i think|but|assistant:', '我(?:认为|觉得)')}){_CLASS}"),
    # "The speaker is on the pro side", "该发言支持反方"
    re.compile(
        rf"{_INTRODUCTION}(?:{_IS}|{_LINK}?⟦\+\d+⟧ ?(?={_LINK}*⟦=)):? ?{_LINK}{{0,3}}{_CLASS}{_TAIL}"
        rf"(?P<vague>的?{_OPINION})?的?(?:{_any('on|towards?')}(?:{_MOTION}|{_VIEW}))?"
    ),
    # "The speaker opposes the pro side"
    re.compile(
        rf"{_INTRODUCTION}⟦-(?P<class>\d+)⟧ ?{_LINK}{{0,2}}⟦=(?!(?P=class)⟧)\d+⟧ ?的?(?:立场|side|stance)?"
        rf"(?P<vague>{_OPINION})?的?"
    ),
    # "The speaker opposes the motion"
    re.compile(rf"{_INTRODUCTION}{_LINK}?⟦[+-](?P<class>\d+)⟧ ?{_LINK}?(?:{_MOTION}|(?P<vague>{_VIEW}))的?"),
]

# A name where a verdict would stand, although the clause is no statement: "maybe con", "反方也说得通".
_END = rf"[的了吧吗呢啊]? ?(?:{_any('too|instead|after all|here|then')}?$|and )"
VERDICT_PLACE = re.compile(
    rf"⟦(?:=\d+|\*)⟧(?= ?{_TAIL}(?:的?{_OPINION})?{_END}"
    rf"| ?{_any('is|would|might|could|seems|fits', '[也更才]|的可能')})"
    rf"|⟦[+-]\d+⟧(?= ?{_LINK}?(?:{_MOTION}|{_VIEW}|it|它){_END})"
    rf"|(?:^|(?<=[是为于不:])|(?<=is |be |or )|(?<=: ))⟦[+-]\d+⟧(?={_END})"
)
# After one of these, a side is named as the speaker's target or opponent.
OPPONENT = re.compile(
    _any(
        "opponents?|(?:attack|rebut|refut|counter|challeng|critici|reject|question|respond|address)[a-z]*",
        r"对[方手]|驳|攻击|质[疑询问]|针对|回应|批[评判]|否定|反击|称…|⟦-\d+⟧",
    )
)
NEGATION = re.compile(
    _any(
        "not|[a-z]+n't|cannot|never|neither|nor|no|rather than|instead of|rule out",
        "不(?![过仅但如])|非(?!常)|没|排除",
    )
)
RULES_OUT = re.compile(_any("not|rather than", "而?不是|而非"))
_UNSURE = _any(
    "not (?:[a-z0-9%]+ )?(?:sure|certain|clear)|unsure|uncertain|unclear|guess|guessing|no idea|don't know"
    "|insufficient|(?:cannot|can't|(?:unable|hard|difficult|impossible) to) (?:be )?"
    "(?:say|tell|sure|class[a-z]+|de[ct][a-z]+)",
    "(?:无法|不能|难以|很难|不好|没法)(?:准确|完全)?(?:判断|判定|确定|确认|说)|不太?(?:确定(?!性)|清楚|知道)"
    "|拿不准|说不准|没有?把握|信息不足|存疑|猜",
)
UNSURE = re.compile(_UNSURE)
_MAYBE = _any(
    "maybe|perhaps|possibly|probably|likely|might|may|could|seems?|seemingly|appears?|apparently",
    "可能|也许|或许|大概|似乎|好像|看似|貌似|未必|不一定",
)
# After one of these, a sentence goes on with a supposition, a first impression or another's view.
SUPPOSITION = re.compile(
    _any(
        "if|unless|suppose|assuming|whether|otherwise|either|when|at first|initially|glance|surface"
        "|depending|provided|in case|as long as"
        "|for example|(?:first|second|previous|other) (?:half|part|speaker)|^(?:the|his|her) opponents?"
        "|according to (?:some|the opponents?)|(?<!i )(?:says?|said|thinks?|claims?|believes?|assumes?)$",
        "如果|若|假[如设定]|即使|除非|否则|要么|是否|乍|表面|字面|起初|最初|初[看步]|一?开[始头]|[前后]半|[前上另]一[位段]"
        "|取决于|前提是|有人|以为|[例比]如|^对[方手]|(?<![我来])(?:说|称|认为|觉得|指出)$",
    )
    + f"|^{_MAYBE}$"
)
BUT = re.compile(_any("but|however|yet", "但|不过|然而|可是"))
CONTRAST = re.compile(
    f"{BUT.pattern}|" + _any("though|although|while|whereas|and also|or", "同时|也|另一|或|还是")
)
_TAKES_BACK = _any(
    "no|nope|not|not really|wait|hold on|hmm+|oh|oops|sorry|actually|false|wrong|incorrect|unlikely",
    "不|否|不对|不是|不成立|不正确|才怪|错了?|错误|等等|等一下|抱歉|对不起|哦|其实|[×✗❌]",
)
# A whole clause that takes back what came before, or words that do so anywhere.
RETRACTION = re.compile(
    rf"^(?:{CONTRAST.pattern})?{_any('actually|i.m|i am|i', '我也?|其实')}?"
    rf"(?:{_UNSURE}|{_MAYBE}(?:not|不是)?|{_TAKES_BACK})吧?$|"
    + _any(
        "no wait|wait no|correction|scratch that|second thoughts?|on reflection|my mistake|misread"
        "|just kidding|i (?:was wrong|meant?|take (?:it|that) back|change|revise)"
        "|let me (?:re|double)[a-z-]+|re-?read[a-z]*"
        "|(?:that|this|which|answer)(?: is| was|'s) (?:wrong|incorrect|not right|a mistake)"
        "|other way a?round",
        "(?:答案|回答|判断|觉得)是?(?:有误|不对|不正确|错)"
        "|更正|[搞弄看说写判记答][错反]了|我错了|应改[为成]|再[看想][看想一]|重新(?:判断|考虑|分析)|仔细一?[想看]|开玩笑|收回",
    )
)
_BECAUSE = _any(
    "because|since|as(?= (?:the|it|he|she|they|both) )|reason:|explanation:", "因为|由于|理由|原因|解释:"
)
REASON = re.compile(_BECAUSE)
# A name and a comma may address a side, as in "正方，请开始", unless a reason follows.
ADDRESS = re.compile(
    rf"{BARE.pattern},(?! ?(?:{_BECAUSE}|{_THE_SPEECH}|⟦"
    rf"|{_any('with|both|not|i think', '该|这段|[他她]|发言|[双两]方|不是')}))"
)
CLAUSE_BREAK = re.compile(
    rf"[,;()|]|\.{{2,}}|[—–]+| -+ "
    rf"|(?={_BECAUSE}|{_any('rather than|instead of|(?<!thing )(?<!all )but', '而[不非是]')})"
    # "Pro: the speaker…" is an answer with its reason, and "正方：我方认为…" a turn of a debate.
    rf"|(?<=⟧): ?(?={_any(f'{_THE_SPEECH}|because', '因为|该?发言|这段')})"
)
# A line that gives the task's input: an echo of the prompt, or a next example that the model made up.
INPUT_LINE = re.compile(
    r"^[ #*-]*(?:utterance|text|claim|topic|motion|input|question|q|human|user"
    r"|发言(?:内容)?|文本|辩题|论点|问题|输入|用户) ?\d*\**[:：].*",
    re.IGNORECASE | re.MULTILINE,
)
