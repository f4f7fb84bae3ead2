"""Has a judge model read the answers that the rules cannot, and gives people a sample with which to correct it."""

from prism_bench.judging.asking import JudgeReport, default_path, judge_answers
from prism_bench.judging.review import ReviewReport, write_review

__all__ = ["JudgeReport", "ReviewReport", "default_path", "judge_answers", "write_review"]
