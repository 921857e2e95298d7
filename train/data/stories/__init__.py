"""Model-written Chinese and English story templates, and the training problems drawn from them."""

from train.data.stories.generator import generate

__all__ = ["generate"]
