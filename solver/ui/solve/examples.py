"""Model-written parallel problems, one for each of several topics of primary school. They are solved live."""

from typing import NamedTuple

from solver.ui.solve.wording import Phrase


class Example(NamedTuple):
    topic: Phrase
    problem: Phrase


EXAMPLES = (
    Example(
        Phrase("购物", "Shopping"),
        Phrase(
            "小雨带了50元去文具店，买了4本笔记本，每本6元。她还剩多少元？",
            "Mia takes 50 dollars to the stationery shop and buys 4 notebooks at 6 dollars each. "
            "How much money does she have left?",
        ),
    ),
    Example(
        Phrase("行程", "Travel"),
        Phrase(
            "两个港口相距270千米，两艘船同时从两港相向开出，一艘每小时行24千米，另一艘每小时行30千米。"
            "几小时后两船相遇？",
            "Two ports are 270 km apart. Two ships leave them at the same time and sail towards each other, "
            "one at 24 km per hour and the other at 30 km per hour. After how many hours do they meet?",
        ),
    ),
    Example(
        Phrase("百分数", "Percent"),
        Phrase(
            "科学小组种下120粒向日葵种子，发芽率是85%。有多少粒种子发了芽？",
            "The science club planted 120 sunflower seeds, and 85% of them sprouted. "
            "How many seeds sprouted?",
        ),
    ),
    Example(
        Phrase("分数", "Fractions"),
        Phrase(
            "粉刷一面墙，上午刷了这面墙的1/4，下午刷了这面墙的1/6。还剩这面墙的几分之几没有刷？",
            "A painter paints 1/4 of a wall in the morning and 1/6 of it in the afternoon. "
            "What fraction of the wall is left to paint?",
        ),
    ),
    Example(
        Phrase("单位", "Units"),
        Phrase(
            "一台打印机每分钟打印18页，2小时能打印多少页？",
            "A printer prints 18 pages per minute. How many pages does it print in 2 hours?",
        ),
    ),
    Example(
        Phrase("多余条件", "Extra number"),
        Phrase(
            "9岁的乐乐烤了四十二块饼干，平均装进6个盒子里。每个盒子装多少块？",
            "Leo, who is 9 years old, bakes forty-two biscuits and packs them equally into 6 tins. "
            "How many biscuits go in each tin?",
        ),
    ),
)
