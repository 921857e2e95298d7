import pytest

from tests.ui.solutions import solution


@pytest.mark.parametrize(
    ("text", "expression", "display"),
    [
        ("20人中有17人及格，及格的占百分之几？", "n1/n0", "85%"),
        ("20人中有17人及格，及格率是多少？", "n1/n0", "85%"),
        ("20人中有17人到校，求这天的出勤率。", "n1/n0", "85%"),
        ("20人中有17人及格，及格的占（  ）％。", "n1/n0", "85%"),
        ("原价20元，现价17元，打了几折？", "n1/n0", "八五折"),
        ("原价20元，现价16元，打几折？", "n1/n0", "八折"),
        ("去年收20吨，今年收25吨，增产几成？", "(n1-n0)/n0", "二成五"),
        ("Of 20 pupils 17 pass. What percent pass?", "n1/n0", "85%"),
        ("Of 20 pupils 17 pass. WHAT PERCENTAGE pass?", "n1/n0*100", "85%"),
        ("Of 20 pupils 3 fail. Find the pass rate.", "100-n1*100/n0", "85%"),
        ("Of 100 pupils 85 pass. What percent pass?", "n1/n0", "85%"),
        ("Of 100 pupils 85 pass. What percent pass?", "n1/n0*n0", "85%"),
        ("What percent of 250 cm is 2 m?", "n1*p100/n0", "80%"),
        ("A price goes from 4 to 10. What is the percent increase?", "(n1-n0)/n0", "150%"),
        ("Of 3 pupils 2 pass. What percent pass?", "n1/n0", "≈ 66.67%"),
        ("3人中有2人及格，占百分之几？（百分号前保留一位小数）", "n1/n0", "≈ 66.7%"),
    ],
)
def test_a_percentage_is_shown_when_one_is_asked_for(text, expression, display):
    assert solution(text, expression).display == display


@pytest.mark.parametrize(
    ("text", "expression", "display"),
    [
        ("What is ten percent of 25?", "n0*n1", "2.5"),
        ("What is 10% of 25?", "n0*n1", "2.5"),
        ("5元的百分之五十是多少元？", "n0*n1", "2.5"),
        ("出油率是40%，8千克花生能榨多少千克油？", "n0*n1", "3.2"),
        ("Mia learns what percent means. She has 4 pens and buys 5. How many has she?", "n0+n1", "9"),
        ("老师讲了百分之几的意思。小明有4支笔，又买了5支，一共有几支？", "n0+n1", "9"),
        ("4小时做10个零件，工作效率是多少？", "n1/n0", "2.5"),
        ("What is the cost if the tax rate is 10% on 25 dollars?", "n1*n0", "2.5"),
        ("Of 20 pupils 17 pass. What percent pass?", "n1+n0", "37"),
    ],
)
def test_a_mere_mention_of_percent_asks_for_none(text, expression, display):
    assert solution(text, expression).display == display


@pytest.mark.parametrize(
    ("text", "expression", "display"),
    [
        ("8块蛋糕吃了2块，吃了几分之几？", "n1/n0", "1/4"),
        ("Of 8 slices 2 are eaten. What fraction is eaten?", "n1/n0", "1/4"),
        ("Of 8 balls 2 are red. What is the probability of red?", "n1/n0", "1/4"),
        ("A jug holds 3/4 litre, and 1/8 litre is poured out. How much is left?", "n0-n1", "5/8"),
        ("7 cakes are shared by 12 children. How much does each get?", "n0/n1", "7/12"),
        ("5 cakes are shared by 2 children. How much does each get?", "n0/n1", "2.5"),
        ("3 friends share $10. How much money does each get?", "n1/n0", "≈ 3.33"),
        ("一根绳子9元，买1/4根要多少元？", "n0*n1", "2.25"),
        ("What is half of 5?", "n0*n1", "2.5"),
        ("Add 1/4 and 1/8, as a decimal.", "n0+n1", "0.375"),
        ("Share 2.5 kg among 3 bags. How much is in each?", "n0/n1", "≈ 0.83"),
        ("Share 0.1 g among 300 pills. How much is in each?", "n0/n1", "≈ 0.00033"),
        ("It is 3 degrees and gets 8 degrees colder. How cold is it?", "n0-n1", "-5"),
        ("A square has an area of 2. How long is a side?", "n0^0.5", "≈ 1.41"),
    ],
)
def test_fractions_and_decimals_follow_the_question_and_then_the_numbers(text, expression, display):
    assert solution(text, expression).display == display


@pytest.mark.parametrize(
    ("request_", "display"),
    [
        ("Round to the nearest whole number.", "≈ 3"),
        ("Round to the nearest tenth.", "≈ 2.6"),
        ("Give 2 decimal places.", "≈ 2.63"),
        ("Give four decimal places.", "2.6250"),
        ("（得数保留两位小数）", "≈ 2.63"),
        ("（精确到0.1）", "≈ 2.6"),
        ("（得数保留整数）", "≈ 3"),
    ],
)
def test_rounding_is_as_asked_and_leaves_the_answer_exact(request_, display):
    solved = solution(f"Share 21 kg among 8 bags. {request_}", "n0/n1")
    assert (solved.display, str(solved.answer)) == (display, "21/8")


@pytest.mark.parametrize(
    ("text", "expression", "written"),
    [
        ("有30个梨，吃了4个，还剩几个？", "n0-n1", "26 个"),
        ("Juice is $1.50 a bottle. How much do 3 bottles cost?", "n0*n1", "$4.50"),
        ("A comic is £2. How much do 3 cost?", "n0*n1", "£6"),
        ("A bag weighs 2 pounds. How much do 3 bags weigh?", "n0*n1", "6 pounds"),
        ("A card is 4 cm by 3 cm. What is its area?", "n0*n1", "12 cm²"),
        ("It is 9°C and gets 4°C colder. What is the temperature?", "n0-n1", "5°C"),
        ("6 eggs are packed 6 to a box. How many boxes are filled?", "n0/n1", "1 box"),
        ("Of 20 pupils 17 pass. What percent pass?", "n1/n0", "85%"),
    ],
)
def test_an_answer_is_written_with_its_unit(text, expression, written):
    assert solution(text, expression).display_with_unit == written
