// A browser's answers to a list of [action, given]. tests/format_2/sealing_cases.py gives the library's.
// Both are JSON text, which alone carries lone surrogates to a browser and back.
async (json) => {
  const load = (path) => import(`${location.origin}/static/sealing/${path}.js`);
  const [client, book, storage, { fromHex, toHex }, utf8, { tidy }, { pack }] = await Promise.all(
    ["client", "book", "book/storage", "bytes", "utf8", "format/text", "format/compression"].map(load),
  );

  function toSecret({ text, name, bytes, times = 1 }) {
    return text?.repeat(times) ?? { name, bytes: fromHex(bytes.repeat(times)) };
  }

  function describe(secret) {
    return typeof secret === "string" ? { text: secret } : { name: secret.name, bytes: toHex(secret.bytes) };
  }

  function become(identity) {
    return storage.update(() => identity && { identity: fromHex(identity), cards: new Map() });
  }

  let lastPair;
  async function toKey({ passphrase, identity, card }) {
    if (!identity) return { passphrase };
    if (lastPair !== identity + card) await actions.card({ identity, card });
    return { contact: "Other" };
  }

  const actions = {
    tidy: ({ text }) => ({ utf8: toHex(utf8.encode(tidy(text))) }),
    async pack({ secret }) {
      const { kind, body } = await pack(toSecret(secret));
      return { kind, body: kind === 2 || kind === 3 ? null : toHex(body) };
    },
    async seal({ secret, key }) {
      return { size: (await client.seal(toSecret(secret), await toKey(key))).length };
    },
    async payload({ secret, key }) {
      const values = [toSecret(secret), await toKey(key)];
      return { payload: toHex(await client.seal(...values)), size: await client.sealedSize(...values) };
    },
    async open({ payload, key }) {
      const judge = await client.judge([await toKey(key)]);
      const { size, opened } = await judge.verdict(fromHex(payload));
      if (!opened) return { size };
      const { secret, isMine } = await judge.open(fromHex(payload));
      return { size, secret: describe(secret), is_mine: isMine };
    },
    async card({ identity, card }) {
      lastPair = identity + card;
      await become(identity);
      const added = await book.addContact("Other", card);
      return { mine: (await book.identity()).card, theirs: added.card, check_words: added.checkWords };
    },
    async restore({ backup, passphrase }) {
      lastPair = null;
      await become(null);
      const { card } = await book.restore(backup, passphrase);
      const contacts = (await book.contacts()).map((contact) => [contact.name, contact.card]);
      return { mine: card, contacts: Object.fromEntries(contacts) };
    },
    async backup({ key, passphrase }) {
      await toKey(key);
      return book.backup(passphrase);
    },
  };

  const answers = [];
  for (const [action, given] of JSON.parse(json)) {
    try {
      answers.push(await actions[action](given));
    } catch (error) {
      answers.push({ error: error.code ?? String(error), field: error.field });
    }
  }
  return JSON.stringify(answers);
}
