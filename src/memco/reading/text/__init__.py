"""The reader of text commands. It knows spaces, punctuation, digits and capitals, and not one word.

`words` has the orthography. `study` finds an episode's rules through `mentions` and `segmentation`, and `grammar` reads
with them, matching through `templates`.
"""

from collections.abc import Iterable

from memco.episodes import StoredEpisode
from memco.reading.forms import Rule
from memco.reading.text.grammar import TextGrammar
from memco.reading.text.study import study


class TextReader:
    name = "text"

    def study(self, episode: StoredEpisode) -> Iterable[Rule]:
        return study(episode)

    def grammar(self) -> TextGrammar:
        return TextGrammar()
