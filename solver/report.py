"""One problem's solution as the command line prints it."""

from solver.solution import Solution

_TITLE_WIDTH = 13
_NEXT_BEST = 2


def plain_report(solution: Solution) -> str:
    """A block of lines for each part."""
    return "\n\n".join(_block(part, names_question=bool(solution.several)) for part in solution.parts)


def _block(part: Solution, names_question: bool) -> str:
    is_rounded = part.display.startswith("≈") and not part.approximate
    facts = dict.fromkeys(source.prompt.en for source in part.sources if source.prompt)
    doubt = "" if part.sure else "  Not sure: the answer may be wrong, so check the expression."
    by_model = part.method == "model"
    sections = {
        "Question": [part.question] if names_question else [],
        "Answer": [part.display_with_unit + (f"  (exactly {part.answer})" if is_rounded else "")],
        "Expression": [part.expression],
        "Steps": [step.equation for step in part.steps] if len(part.steps) > 1 else [],
        "Known facts": list(facts),
        "Not used": [", ".join(quantity.text for quantity in part.unused)] if part.unused else [],
        "Confidence": [f"{part.confidence:.0%}{doubt}"] if by_model else [],
        "Method": [] if by_model else [f"{part.method}, worked out exactly"],
        "Next best": [] if part.sure else _next_best(part),
    }
    return "\n".join(
        f"{'' if position else f'{title}:':<{_TITLE_WIDTH}}{line}"
        for title, lines in sections.items()
        for position, line in enumerate(lines)
    )


def _next_best(part: Solution) -> list[str]:
    return [
        f"{part.show(other).text}  from {other.expression}  ({other.confidence:.0%})"
        for other in part.alternatives[:_NEXT_BEST]
    ]
