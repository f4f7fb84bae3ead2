import pytest

from prism_core.stories import story_key

STORY = "A nurse finds 3 pills on the 2nd floor. She can't wait."


@pytest.mark.parametrize(
    "copy",
    [
        STORY.upper(),
        "  A nurse  finds 12.5 pills on the 1st floor -- she cant wait!",
        "A nurse finds twenty-two pills on the 4th floor. She can\u2019t wait",
        f"[C01-3] {STORY}",
        f"{STORY} (case 17)",
    ],
)
def test_case_punctuation_spacing_and_numbers_make_no_new_story(copy):
    assert story_key(copy) == story_key(STORY)


def test_any_other_word_does_in_any_script():
    stories = [STORY, STORY.replace("nurse", "doctor"), "护士发现3片药", "医生发现3片药", "कम", "काम"]
    assert len(set(map(story_key, stories))) == len(stories)
    assert story_key("护士发现12片药。") == story_key("护士发现3片药")
