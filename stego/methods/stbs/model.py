"""An STBS model: a chain, the words that it stands for, and the ways to write and read with them."""

from collections.abc import Iterator

from stego.compression import Compressor
from stego.envelope import Keys
from stego.methods.base import Draft, Guess, Likeness, Model, Options
from stego.methods.stbs.coding import Coders
from stego.methods.stbs.markov import REST, Chain
from stego.methods.stbs.reading import Reader
from stego.methods.stbs.wording import Wording
from stego.methods.stbs.writing import Writer
from stego.progress import Reporter
from stego.randomness import chance
from stego.store import registry
from stego.store.file import ModelFile, invalid
from stego.text.damage import Finding
from stego.text.paste import Paste

SAMPLE_BYTES = 24
SAMPLE_SYMBOLS = 2_000


class StbsModel(Model):
    method = "stbs"
    keywords = frozenset({"candidates", "bits", "opening", "optimal", "pool"})
    most_bits = 4

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self.wording = Wording(file)
        self.chain = Chain.read(file, len(self.wording.words))
        if not self.starts or not all(start in self.wording.ids for start in self.starts):
            raise invalid("list 'starts'")
        self.coders = Coders(self.chain)
        self._writer = Writer(self.chain, self.wording, self.coders, self.starts)
        self._reader = Reader(self.chain, self.wording, self.coders)

    @property
    def compressor(self) -> Compressor:
        return registry.load_model(registry.DEFAULTS["clls"]).compressor

    def check_start(self, text: str) -> None:
        self._writer.leads.start(text)

    def sample(self) -> str:
        path = self.coders.walk(REST, chance.randbytes(SAMPLE_BYTES), 0, SAMPLE_SYMBOLS)
        if path is None:
            raise invalid("diagram, which offers no choice")
        return self.wording.prose([], self.chain.diagram.symbols[path])

    def write(self, keys: Keys, sealed: bytes, options: Options, report: Reporter) -> Draft:
        return self._writer.write(keys, sealed, options, report)

    def likeness(self, paste: Paste) -> Likeness:
        return Likeness.STRONG if self._reader.has_long_run(paste) else Likeness.SOME

    def guesses(self, paste: Paste, options: Options, report: Reporter) -> Iterator[Guess]:
        return self._reader.guesses(paste, options.serial, report)

    def diagnose(self, paste: Paste, options: Options) -> Finding | None:
        return self._reader.diagnose(paste, options.serial)
