import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.text.questions import split_questions


def asked(text):
    return [question.words for question in split_questions(text)]


def problems(text):
    return [question.problem.text for question in split_questions(text)]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("书包45元。（1）买3个要多少元？（2）90元能买几个？", "买3个要多少元？|90元能买几个？"),
        ("男生12人，女生少2人。①女生有多少人？②一共有多少人？", "女生有多少人？|一共有多少人？"),
        ("有38个梨，每盒装5个，可以装几盒，还剩几个？", "可以装几盒？|还剩几个？"),
        ("正方形边长9米，求它的周长和面积。", "求它的周长。|求它的面积。"),
        ("长8米，宽5米，周长和面积各是多少米？", "周长是多少米？|面积是多少？"),
        ("小红有24张，小刚多6张，小丽少4张。小刚有多少张？小丽呢？", "小刚有多少张？|小丽有多少张？"),
        ("每小时行60千米，3小时行多少千米？5小时呢？", "3小时行多少千米？|5小时行多少千米？"),
        (
            "A rug is 4 m by 3 m. (a) What is its area? (b) How long is it?",
            "What is its area?|How long is it?",
        ),
        ("A rug is 4 m by 3 m. Find (a) its perimeter (b) its area.", "Find its perimeter.|Find its area."),
        ("绳子长36米，按4:5剪成两段，每段各长多少米？", "第一段长多少米？|第二段长多少米？"),
        ("每盒6支 3盒有多少支 买5盒有多少支", "3盒有多少支？|买5盒有多少支？"),
        ("al has 5 and bo 9 how many in all how many more has bo", "How many in all?|How many more has bo?"),
        ("正方形周长60厘米，边长是多少厘米？面积呢？", "边长是多少厘米？|面积是多少？"),
        (
            "$120 falls by 15%. How much is saved, and what is the price?",
            "How much is saved?|What is the price?",
        ),
        ("A rug is 4 m by 3 m. Find the area and perimeter.", "Find the area.|Find the perimeter."),
        ("Al has 5. Bo has 2 more. How many has Bo? And Al?", "How many has Bo?|How many has Al?"),
        (
            "4 share 29 figs. How many does each get, and how many are left?",
            "How many does each get?|How many are left?",
        ),
        (
            "A car does 60 km an hour. How far does it go in 3 hours? What about 5 hours?",
            "How far does it go in 3 hours?|How far does it go in 5 hours?",
        ),
    ],
)
def test_several_questions_are_told_apart(text, questions):
    assert asked(text) == questions.split("|")


@pytest.mark.parametrize(
    ("text", "frame", "things"),
    [
        ("两人共有18元，甲是乙的2倍。甲、乙各有多少元？", "{}有多少元？", "甲 乙"),
        ("共48人，男女生的比是5:3，男、女生各有多少人？", "{}有多少人？", "男生 女生"),
        ("共10个头，28条腿。鸡兔各几只？", "{}几只？", "鸡 兔"),
        ("小明和小红共有60张，小明是小红的3倍，两人各有多少张？", "{}有多少张？", "小明 小红"),
        ("果园里桃树和梨树共12棵，桃树是梨树的3倍。两种树各有多少棵？", "{}有多少棵？", "桃树 梨树"),
        ("24棵树按3:4:5分给四、五、六年级，三个年级各分几棵？", "{}年级分几棵？", "四 五 六"),
        ("桌椅共24元，桌子是椅子的3倍。桌子和椅子的单价分别是多少元？", "{}的单价是多少元？", "桌子 椅子"),
        ("哥哥比弟弟大4岁，年龄和是20岁。兄弟两人各多少岁？", "{}多少岁？", "哥哥 弟弟"),
        (
            "Two shelves hold 9. The top shelf has twice as many as the low shelf. "
            "How many are on each shelf?",
            "How many are on the {} shelf?",
            "top low",
        ),
        ("绳子长36米，按4:5剪成两段，两段各长多少米？", "第{}段长多少米？", "一 二"),
        (
            "Al and Bo have 8 in all. Al has 2 more than Bo. How many does each have?",
            "How many does {} have?",
            "Al Bo",
        ),
        ("Share $9 between Al, Bo and Cy in the ratio 2:3:4.", "Find {}'s share.", "Al Bo Cy"),
        (
            "Of 30, 4 more are girls. How many boys and how many girls are there?",
            "How many {} are there?",
            "boys girls",
        ),
        (
            "Two numbers add up to 50 and differ by 10. Find the two numbers.",
            "Find the {} number.",
            "larger smaller",
        ),
        (
            "A farm has hens and pigs: 10 heads, 28 legs. How many of each are there?",
            "How many {} are there?",
            "hens pigs",
        ),
        (
            "Lily is twice as old as Max. Together they are 24. How old are Lily and Max?",
            "How old is {}?",
            "Lily Max",
        ),
    ],
)
def test_each_thing_is_asked_for_in_order(text, frame, things):
    assert asked(text) == [frame.format(thing) for thing in things.split()]


@pytest.mark.parametrize(
    "text",
    [
        "36个桃平均分给4只猴子，每只猴子各分几个？",
        "钢笔8元，圆珠笔3元，各买5支，一共多少元？",
        "六(1)班有40人，六(2)班有42人，两个班共有多少人？",
        "买来几箱苹果，每箱6个，共24个，买了几箱？",
        "两地相距90千米，甲每小时行4千米，乙每小时行5千米。几小时后，两人相遇？",
        "老师问：“你几岁？”小明说：“再过3年我12岁。”小明几岁？",
        "有12个梨，吃了5个，还剩多少个？为什么？",
        "48 sweets are shared equally among 6 children. How many does each child get?",
        "There are 12 boys and 3 more girls than boys. How many boys and girls are there?",
        "Mia wants to know how many pens fit. With 3 boxes of 4, how many fit?",
        "A trip is 90 km at 30 km/h. How long, in hours, does it take? Show your work.",
        "A T. rex eats 5 kg a day. How much does a T. rex eat in 3 days?",
        "Facts: (1) a pen is $2; (2) a pad is $3. What do both cost?",
    ],
)
def test_one_question_stays_whole(text):
    [question] = split_questions(text)
    assert not question.stands_for_several


def test_each_of_things_that_are_never_named_is_noted():
    [question] = split_questions("一共有30只，相差4只，各有多少只？")
    assert question.stands_for_several


def test_a_later_question_gets_the_facts_that_it_leans_on():
    assert problems("每本6元。(1)买4本要多少元？(2)付50元，应找回多少元？")[1] == (
        "每本6元。买4本要若干元，付50元，应找回多少元？"
    )
    assert problems("Pens cost $3. How much do 5 pens cost? What is the change from $20?")[1] == (
        "Pens cost $3. 5 pens cost. What is the change from $20?"
    )


def test_a_rate_in_one_question_holds_for_the_next():
    second = problems(
        "Al has 96 eggs. How many boxes of 12 can he fill? A box sells for $3. What does he earn?"
    )[1]
    assert "boxes of 12" in second


def test_what_one_question_supposes_does_not_hold_for_the_next():
    second = problems("Pens cost $3. If Al buys 5, what does he pay? If Bo buys 7, what does he pay?")[1]
    assert second == "Pens cost $3. If Bo buys 7, what does he pay?"


def test_a_remainder_keeps_the_question_that_packs():
    first, second = split_questions(
        "Al has 38 eggs. How many boxes of 6 can he fill? How many are left over?"
    )
    assert second.problem.text == f"{first.problem.text} How many are left over?"
    assert (first.takes_remainder, second.takes_remainder) == (False, True)


PIECES = (
    "(1)|(2)|a) |b) |①|？|?|。|. |，|, |各|分别|多少|几|呢|和|、|甲乙|两人|求|3|4:5|"
    "How many |each | and |Find |the area|Tom|And |ratio |are |of |\n|如果|还剩|( )|share "
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=16).map("".join))
def test_any_text_has_a_question_whose_characters_keep_their_places(text):
    questions = split_questions(text)
    assert questions
    for question in questions:
        kept = zip(question.problem.text, question.problem.places, strict=True)
        assert all(text[place] == sign for sign, place in kept if sign.isdigit() and place >= 0)
