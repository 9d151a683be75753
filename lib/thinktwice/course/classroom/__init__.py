"""A class on phones. Each learner has a kernel that shows `page`, and reaches the teacher's model through `relay`.

`server` lets learners in, `board` is what the projector shows, and `folder` deletes their texts.
"""
