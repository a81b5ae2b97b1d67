"""Consumer evaluation: does an AI behave better with a bundle than without?

A `Study` is a question pack, opened by its profile (`any_bundle` or `life_course`). The profile supplies prompts and
gates. The matrix, receipts, scoring and report know only `Study`.
"""
