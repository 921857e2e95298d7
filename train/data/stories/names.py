"""Names for the people in stories. None holds a numeral or is also a common word."""

from random import Random

PEOPLE = {"P": "female", "S": "female", "Q": "male", "R": "male"}

_SURNAMES = "王李张刘陈杨黄赵吴徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭"
_ZH_GIRLS = "红丽芳英兰梅燕玲娟敏静霞慧琳婷雪萍莉颖倩悦欣瑶蕾薇妍洁晶琪萌"
_ZH_BOYS = "明刚强军华亮伟勇杰涛斌辉鹏飞磊浩宇凯峰超龙波俊健轩博昊阳航东"

_EN_GIRLS = """
Abigail Ada Aisha Alice Alma Amara Amelia Amy Ana Anika Anna Aria Astrid Ava Beatriz Bella Bianca Camila
Carla Carmen Caroline Chloe Claire Clara Daniela Deepa Diana Divya Elena Eliza Ella Emily Emma Esther Eva
Farah Fatima Fiona Freya Gabriela Gemma Greta Hana Hannah Harriet Heidi Helen Imani Ines Ingrid Irene Isabel
Isla Jasmine Jenny Jessica Julia Karen Kate Kavya Keiko Laura Layla Leah Lena Linda Lisa Lucia Lucy Lydia
Maria Marta Mary Maya Megan Mei Mia Miriam Molly Monica Nadia Naomi Natalie Nina Noor Nora Olga Olivia Paula
Phoebe Priya Rachel Rebecca Rita Rosa Ruth Sakura Salma Sarah Sofia Sonia Stella Susan Tara Tessa Tina
Valeria Vera Wendy Yara Yasmin Yuki Zara Zoe
"""
_EN_BOYS = """
Aaron Adam Ahmed Aiden Alan Alberto Ali Amir Andre Andrew Anton Arjun Arthur Ben Boris Brian Bruno Caleb
Carlos Charlie Colin Connor Daniel Darius David Dev Diego Dmitri Dylan Eddie Eli Emeka Emil Eric Ethan Evan
Felix Finn Gabriel Gavin George Greg Hamza Harry Hassan Henry Hiro Hugo Ian Ibrahim Isaac Ivan Jack Jacob
Jamal James Jason Javier Joe John Jonah Jorge Kai Kenji Kevin Kofi Kwame Lars Leo Liam Logan Lucas Luis Luke
Malik Marco Martin Mateo Matthew Michael Miguel Milo Nathan Neil Nikhil Noah Oliver Omar Oscar Owen Pablo
Patrick Paul Pedro Peter Rafael Rahul Ravi Robert Rohan Ryan Samuel Sean Simon Stefan Tariq Theo Thomas Tim
Toby Tom Victor Wei William Xavier Yusuf Zach
"""


def _chinese_names(given: str) -> list[str]:
    full = [
        _SURNAMES[(i + shift) % len(_SURNAMES)] + name for i, name in enumerate(given) for shift in (0, 11)
    ]
    return [*(f"小{name}" for name in given), *(name * 2 for name in given), *full]


NAMES = {
    "zh": {"female": _chinese_names(_ZH_GIRLS), "male": _chinese_names(_ZH_BOYS)},
    "en": {"female": _EN_GIRLS.split(), "male": _EN_BOYS.split()},
}


def draw_names(language: str, rng: Random) -> dict[str, str]:
    """A different name for each of PEOPLE."""
    drawn: dict[str, str] = {}
    for letter, gender in PEOPLE.items():
        while (name := rng.choice(NAMES[language][gender])) in drawn.values():
            pass
        drawn[letter] = name
    return drawn
