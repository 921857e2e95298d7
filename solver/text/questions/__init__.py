"""What a problem asks: its questions, the unit of each answer, and the kinds that are declined."""

from solver.text.questions.asked_unit import asked_unit
from solver.text.questions.declining import reason_to_decline
from solver.text.questions.splitting import MAX_QUESTIONS, Question, split_questions

__all__ = ["MAX_QUESTIONS", "Question", "asked_unit", "reason_to_decline", "split_questions"]
