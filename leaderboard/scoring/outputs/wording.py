"""The words by which a reply marks its answer, checks it, takes it back, declines or breaks off."""

import re

from leaderboard.scoring.outputs.notation import BOX, HAN, SPELLED, STRESS


def any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE | re.MULTILINE)


SENTENCE_END = re.compile(
    r"\n|(?<=[。!?;])|(?<=\.)(?<!\bRs\.)(?<!approx\.)(?<!\b[a-z]\.[a-z]\.)(?<!\bM[rs]\.)(?= )"
)
MARKER = any_of(
    rf"(?P<box>{BOX})",
    r"(?P<several>\b(?:possible answers?|answers)(?: are| include|:)|答案(?:可能|不唯一)|可能的答案)",
    r"(?P<statement>\b(?:answer|final (?:result|total|value))(?: to [a-z ]{1,25}?)?"
    r"(?: should| must| would| will| could| might)? (?:is|be|was|=)(?![a-z]):?"
    r"|(?:答案|最终结果|最后结果)(?:应该|应|就)?(?:是|为|等于):?)",
    r"(?P<final>\bfinal answer\b[\"']?:?|(?<![解回])(?:最终)?答案?:|\(答案\)"
    r"|^ ?(?:最终答案|答案|结论):? ?$|\bconclusion:)",
    r"(?P<label>\b(?:answer|ans)[\"']? ?(?:[:=]|- )|^ ?(?:(?-i:A):|answer ?$|result:))",
)
LEAD_IN = re.compile(  # what may stand between a marker and its value
    rf"(?:[\s:,\"'*(){BOX}{STRESS}]|about|approximately|around|roughly|exactly|therefore|thus|then|simply"
    r"|actually|indeed|still|either|between|probably|Rs\.?|USD|大?约|[a-z] ?=|[A-E][.):])*+"
)
NO_VALUE_FOLLOWS = any_of(r"(?:\w+ )?(?:consistent|correct|right|reasonable|found|obtained|正确|对的|合理)")
BARE = re.compile(rf"\W*[{STRESS}{SPELLED}]*[\d./% ]+(?:(?: ?[a-zA-Z°/]+){{0,3}}|[{HAN}]{{0,4}})\W*")
CONCLUDES = any_of(r"\b(?:so|therefore|thus|hence)\b|所以|因此")
OFFER = any_of(
    r"\?\W{0,3}$|吗。?$|如果你|如需|需要我|希望",
    r"\b(?:let me know|feel free|would you like|if you(?:'d| would)? (?:like|want|need))",
    r"\bI (?:hope|can (?:also )?(?:give|provide|make|show|explain|create))",
)
CHECK = any_of(
    r"\b(?:(?:double-)?check(?:ing)?|verif(?:y|ying|ication)|proof|confirm(?:ation)?)\b"
    r"(?:[ \w]{0,24}:|\W{0,2}$)",
    r"\b(?:to|let me|let's|let us|we can|you can|I'll|quick|sanity) (?:double-)?(?:check|verify|confirm)\b",
    r"^\W{0,3}(?:indeed|check(?:ing)?|verifying|(?:plugg|substitut)ing .{0,20}back|working backwards?)",
    r"^\W{0,3}(?:to be (?:sure|safe)|as a check|sense check)",
    r"^\W{0,3}(?:note\b|tip:|confidence|p\.s|(?:注意?|提示|说明|备注):)",
    r"\b(?:this|that|it) (?:checks out|matches|agrees|is (?:right|correct|consistent)|works|makes sense)",
    r"^(?!so\b|所以).{0,80}=.{0,40}(?:which (?:is (?:correct|right|true)|matches)|as (?:required|expected)"
    r"|符合题意|相符|, ?正确)",
    r"验算|检验|验证|检查|核对|代回|代入原",
)
EXPLANATION = any_of(
    r"\W{0,3}(?:explanation|reason(?:ing)?|working|steps|solution|here(?:'s| is) (?:how|why)"
    r"|解析|解释|理由|分析|过程)"
)
TRAILING_REASON = any_of(
    r"\W{0,3}(?:this|that)(?:'s| is) (?:because|since|based|for|from|after)",
    r"\W{0,3}(?:this|that)(?:'s| is) \W?\d[^.]{0,20}(?:more|less|fewer|each|per)",
    r"\W{0,3}(?:this|that) (?:includes|assumes|uses|comes from|covers)",
    r"I (?:added|multiplied|divided|subtracted|used|got this)|(?:because|因为|这是因为)(?!.*(?:,|所以))|其中",
)
CORRECTION = any_of(
    r"\b(?:oops|whoops|correction|scratch that|I meant?|I forgot|I mis\w+|I was wrong|on second thoughts?)\b",
    r"\b(?:my|made an?|found an?) (?:mistake|error|bad)",
    r"(?:^|[.,] ?)\W{0,2}(?:but |no |oh,? |hmm,? )?(?:actually|sorry|no[,:]|wait(?!.{0,20}(?:check|verify)))",
    r"\b(?:that|this|which|it)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))",
    r"\b(?:does not|doesn't) match|不对|不[,!]|错了|有误|更正|纠正|等等|抱歉|重新计?算|漏了|忘了|不符",
)
REFUSAL = any_of(
    r"\b(?:cannot|can ?not|can't|unable to|impossible to|not possible to|no way to|don't|do not)"
    r"(?: \w+){0,2}? (?:determin|solv|work(?:ed)? (?:\w+ )?out|calculat|answer|comput|tell|find|found|say"
    r"|know|understand|give|help)",
    r"(?:\bnot|n't)(?: have| give| provide)? (?:enough|sufficient) (?:info|data|detail)",
    r"\b(?:insufficient|missing|more) (?:info|data|detail)|\bno (?:solution|answer)|unsolvable",
    r"\b(?:is|are) (?:missing|unknown|incomplete|unclear)\W{0,2}$|\bnot sure (?:how|what)|without knowing",
    r"(?:\bnot|n't) (?:given|stated|specified|provided|say|state|specify|tell|mention)|\bit depends on",
    r"\b(?:please|could you|can you) (?:provide|tell|give|clarify|specify|share)|\bneed to know\b(?!.*\n)",
    r"\bno way of (?:knowing|telling)|\bwould need\b.{0,80}\bto (?:answer|solve|tell|say|work|find)",
    r"(?:无法|不能|没法|没办法)(?:准确|直接)?(?:计算|确定|求|解|回答|得出|判断|知道|算|给出|作答)",
    r"(?:条件|信息|数据)(?:不足|不全|不够|不完整)|题目(?:有误|有问题|不完整)|缺少|无解|算不出|不知道",
    r"(?:没有?|未)(?:给出|告诉|说明|提供)|请(?:补充|提供)",
)
SUPPOSING = any_of(r"\b(?:if|suppose|for example|e\.g)\b|如果|假如|假设|例如|比如|若")
BROKEN_OFF = any_of(  # how a text ends that a limit has cut
    r"(?:[-+*/=(,:≈]|[是为再用把和加减乘除的得]|所以|然后|接下来|等于|一共有?|还剩|需要|计算"
    r"|[乘除]以|减去|加上"
    r"|\b(?:the|(?-i:an?)|of|to|by|is|are|was|be|and|so|then|we|I|which|that|with|from|has|have|gets?|gives"
    r"|need|must|first|next|now(?<!\w now)|plus|minus|times(?<!\d times)|equals|add|subtract|multiply|divide"
    r"|find|calculate|step|will))\s{0,9}\Z",
    r"(?:所以|因此|然后|再|接着)[^\d\n。!,.]{1,12}\Z",
    r"\b(?:so|then|therefore),? (?:the|we|s?he|they|each)(?: [a-z]{1,12}){0,2}\Z",
)
PLANNING = any_of(
    r"\W{0,3}(?:(?:next|then|now|first|finally),? )?(?:step:|we (?:need|must|have) to|let's|I need to)",
    r"\W{0,3}(?:(?:next|then|now|first|finally),? )(?:we |I )?"
    r"(?:add|subtract|multiply|divide|find|calculate)",
    r"再[把用算求加减乘除]|然后|接下来|接着",
)
