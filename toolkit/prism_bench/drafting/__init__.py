"""Has a model write scenarios until each rule of a policy has enough. `rounds.Drafter` goes through these modules:

needs           which pairs of items lack situations, and in which contexts
prompts         what the model is asked: first ideas, then a scenario for each, then translations
replies         what can be used of its replies
translating     the same rows in other languages
adding          the new rows put under the user's own, through `sheets`
"""
