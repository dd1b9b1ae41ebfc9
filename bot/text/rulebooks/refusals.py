"""Refusals about saving, finding and deleting a rulebook."""

TEMPLATES = {
    "no_rulebooks": "This server has no rulebook yet. Start one with /rulebook new.",
    "unknown_rulebook": "There is no rulebook called {typed:quoted}. Pick from {names:or}.",
    "rulebook_changed": "That rulebook has been replaced or deleted. See /rulebook list, and try again.",
    "rulebook_unused": "A rulebook is for pre-roll fights, not {rules:title} ones. Leave out one of the two.",
    "rulebook_called_none": "The name “none” always means Terath's rules. Change the Name line.",
    "rulebook_overwrite": "Only whoever saved {name}, or a server manager, can replace it. For a copy, rename it.",
    "rulebook_delete": "Only whoever saved {name}, or a server manager, can delete it. Ask them.",
    "too_many_rulebooks": "A server keeps up to {most} rulebooks. Make room with /rulebook delete.",
    "too_many_own_rulebooks": (
        "One member keeps up to {most} rulebooks on a server. Replace one of yours by using its name, "
        "or make room with /rulebook delete."
    ),
    "rulebook_draft_gone": (
        "That text is no longer kept. Use the buttons under your latest one, "
        "or send its file, if it has one, with /rulebook save."
    ),
    "rulebook_file_too_large": "A rulebook holds up to {most:,} characters, and that file has more. Shorten it.",
    "rulebook_not_text": (
        "I can only read a plain text file. Save it as .txt, or copy its text into the form that /rulebook save opens."
    ),
    "rulebook_picture": "I cannot read a picture. Type its table into one of the starters of /rulebook new.",
}
