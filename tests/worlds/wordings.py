"""Worlds that differ in how names, commands and replies are written."""

import json

from worlds.base import World


class Servers(World):
    """deploy(X, Y); snake_case; JSON; static list; half the deploys fail and need a repair."""

    limit = 12

    def setup(self):
        self.apps = self.layout.sample(
            ["auth_api", "billing_api", "mail_worker", "search_ui", "cart_svc", "geo_svc", "img_proxy"], 4
        )
        self.hosts = self.layout.sample([f"node_{c}" for c in "abcdefgh"], 3)
        self.app, self.host, self.full = self.r.choice(self.apps), self.r.choice(self.hosts), self.r.random() < 0.5
        self.goal = f"roll out {self.app} on {self.host}"
        self.intro = json.dumps({"services": self.apps, "hosts": self.hosts})

    def table(self):
        t = {}
        for a in self.apps:
            t[f"build({a})"] = (self.flag, ("built", a), json.dumps({"ok": True, "built": a}))
            for h in self.hosts:
                t[f"deploy({a}, {h})"] = (self.deploy, a, h)
        for h in self.hosts:
            t[f"prune({h})"] = (self.flag, ("pruned", h), json.dumps({"ok": True, "host": h}))
            t[f"restart({h})"] = (self.restart, h)
        return t

    def deploy(self, a, h):
        if ("built", a) not in self.f:
            return json.dumps({"ok": False, "error": "no artifact"})
        if self.full and ("pruned", h) not in self.f:
            return json.dumps({"ok": False, "error": "disk full", "host": h})
        return self.flag((a, h), json.dumps({"ok": True, "deployed": a, "host": h}))

    def restart(self, h):
        text = json.dumps({"ok": True, "restarted": h})
        return self.end(True, text) if h == self.host and (self.app, h) in self.f else text

    def demo(self):
        deploy = f"deploy({self.app}, {self.host})"
        yield from [f"build({self.app})", deploy]
        if self.full:
            yield from [f"prune({self.host})", deploy]
        yield f"restart({self.host})"


class Library(World):
    """Title Case; bullets; a step with no visible effect; judged after Submit."""

    def setup(self):
        books = [
            "Moby Dick",
            "Jane Eyre",
            "War And Peace",
            "The Odyssey",
            "Middlemarch",
            "Bleak House",
            "Don Quixote",
            "Emma",
        ]
        self.places = self.layout.sample(
            ["North Stack", "South Stack", "Reading Room", "Returns Cart", "Upper Gallery", "Annex"], 4
        )
        self.at, self.want = self.scatter(books, self.places), self.r.choice(books)
        self.here, self.held = None, []
        self.goal = f"Prepare {self.want} For Loan"
        self.intro = "Sections:\n" + "\n".join(f"- {p}" for p in self.places)

    def table(self):
        t = {f"Browse {p}": (self.browse, p) for p in self.places if p != self.here}
        t |= {f"Pull {b}": (self.pull, b) for b in self.at.get(self.here, [])}
        for b in self.held:
            t |= {f"{v} {b}": (self.flag, (v, b), "Nothing seems to change.") for v in ("Demagnetize", "Dust")}
            t[f"Bag {b}"] = (self.bag, b)
        return t | {"Submit": (self.submit,)}

    def browse(self, p):
        self.here = p
        return f"{p}:\n" + ("\n".join(f"* {b}" for b in self.at[p]) or "(empty)")

    def pull(self, b):
        self.at[self.here].remove(b)
        self.held.append(b)
        return f"Holding: {b}"

    def bag(self, b):
        self.held.remove(b)
        return self.flag(("Bag", b), f"Bagged: {b}")

    def submit(self):
        return self.end({("Demagnetize", self.want), ("Bag", self.want)} <= self.f, "Submitted.")

    def demo(self):
        for p in self.mixed(self.places):
            yield f"Browse {p}"
            if self.want in self.at[p]:
                break
        yield f"Pull {self.want}"
        if self.r.random() < 0.3:
            yield f"Dust {self.want}"
        if self.r.random() > 0.12:  # sometimes forgets, and loses
            yield f"Demagnetize {self.want}"
        yield from [f"Bag {self.want}", "Submit"]


class Kukhnya(World):
    """Cyrillic; verb last; two goal shapes; things have usual places."""

    huh = "Ничего не происходит."
    HOME = {
        "огурец": "холодильник",
        "помидор": "холодильник",
        "лук": "ящик",
        "чеснок": "ящик",
        "банан": "пакет",
        "лимон": "шкаф",
    }

    def setup(self):
        self.places = self.mixed(["холодильник", "ящик", "пакет", "шкаф", "буфет", "погреб"])
        self.at = {p: [] for p in self.places}
        for x, p in self.HOME.items():
            self.at[p if self.r.random() < 0.75 else self.r.choice(self.places)].append(x)
        self.want, self.verb = self.r.choice(list(self.HOME)), self.r.choice(["нарезать", "пожарить"])
        self.seen, self.held = [], []
        self.goal = f"Нужен {self.want} {'для салата' if self.verb == 'нарезать' else 'на горячее'}"
        self.intro = f"На кухне: {', '.join(self.places)}."

    def table(self):
        t = {f"{p} открыть": (self.open, p) for p in self.places if p not in self.f}
        t |= {f"{x} взять": (self.take, x) for x in self.seen if x not in self.held}
        for x in self.held:
            t |= {f"{x} {v}": (self.flag, (x, v), f"Готово: {x}.") for v in ("нарезать", "пожарить")}
            t[f"{x} подать"] = (self.serve, x)
        return t

    def open(self, p):
        self.seen += self.at[p]
        return self.flag(p, f"Внутри: {', '.join(self.at[p]) or 'пусто'}.")

    def take(self, x):
        self.held.append(x)
        return f"В руках {x}."

    def serve(self, x):
        return self.end(x == self.want and {f[1] for f in self.f if f[0] == x} == {self.verb}, "Подано.")

    def demo(self):
        for p in self.mixed(self.places):
            yield f"{p} открыть"
            if self.want in self.seen:
                break
        yield from (f"{self.want} {v}" for v in ("взять", self.verb, "подать"))


class Shop(World):
    """ALL CAPS; plurals and counts in the goal; judged at CHECKOUT."""

    def setup(self):
        kinds = ["APPLE", "CANDLE", "SPONGE", "LEMON", "PENCIL"]
        self.places = [f"AISLE {c}" for c in self.layout.sample("BCDEFGHJK", 4)]
        ids = iter(self.r.sample(range(10, 99), 15))
        self.at = {p: [] for p in self.places}
        for k in kinds:
            self.at[self.r.choice(self.places)] += [f"{k} #{next(ids)}" for _ in range(3)]
        self.kind, self.n, self.here, self.cart = self.r.choice(kinds), self.r.choice([2, 3]), None, []
        self.goal = f"BUY {'TWO' if self.n == 2 else 'THREE'} {self.kind}S"
        self.intro = f"WELCOME. SIGNS: {' / '.join(self.places)}"

    def table(self):
        t = {f"VISIT {p}": (self.visit, p) for p in self.places if p != self.here}
        t |= {f"ADD {x} TO CART": (self.add, x) for x in self.at.get(self.here, [])}
        return t | ({"CHECKOUT": (self.pay,)} if self.cart else {})

    def visit(self, p):
        self.here = p
        return f"{p} STOCK: {'; '.join(self.at[p]) or 'NONE'}"

    def add(self, x):
        self.at[self.here].remove(x)
        self.cart.append(x)
        return f"ADDED {x}"

    def pay(self):
        return self.end([x.split()[0] for x in self.cart] == [self.kind] * self.n, "THANK YOU")

    def demo(self):
        for p in self.mixed(self.places):
            yield f"VISIT {p}"
            if found := [x for x in self.at[p] if x.startswith(self.kind)]:
                break
        yield from (f"ADD {x} TO CART" for x in self.r.sample(found, self.n))
        yield "CHECKOUT"


class Helpdesk(World):
    """No action list; echoes the command; fresh values in every goal; two goal shapes."""

    listed, limit, huh = False, 10, "command not found"

    def setup(self):
        self.users = [
            self.r.choice("abcdjkmt") + n
            for n in self.r.sample(
                ["smith", "okafor", "tanaka", "rossi", "novak", "garcia", "larsen", "haddad", "murphy", "silva"], 3
            )
        ]
        self.user, self.ticket = self.r.choice(self.users), f"T-{self.r.randint(1000, 9999)}"
        self.verb = self.r.choice(["unlock", "suspend"])
        self.goal = f"Ticket {self.ticket}: {self.user} " + (
            "is locked out" if self.verb == "unlock" else "has left the company"
        )
        self.intro = f"helpdesk shell. recent accounts: {', '.join(self.users)}"

    def table(self):
        cmds = [f"{v} {u}" for u in self.users for v in ("verify", "unlock", "suspend")]
        return {c: (self.run, *c.split()) for c in [*cmds, f"claim {self.ticket}", f"close {self.ticket}"]}

    def run(self, v, x):
        echo = f"$ {v} {x}\n"
        if v != "claim" and ("claim", self.ticket) not in self.f:
            return echo + "denied: no ticket claimed"
        if v in ("unlock", "suspend") and ("verify", x) not in self.f:
            return echo + "denied: identity not checked"
        if v == "close":
            return self.end(
                {f for f in self.f if f[0] in ("unlock", "suspend")} == {(self.verb, self.user)}, echo + "ok"
            )
        return self.flag((v, x), echo + "ok")

    def demo(self):
        yield f"claim {self.ticket}"
        if self.r.random() < 0.25:
            yield f"{self.verb} {self.user}"
        yield from [f"verify {self.user}", f"{self.verb} {self.user}", f"close {self.ticket}"]


class Jardin(World):
    """Accented French, elision; an unmentioned tool that must be filled; a very noisy demonstrator."""

    noise, limit, huh = 0.35, 20, "Rien ne se passe."

    def setup(self):
        self.plants = self.layout.sample(
            ["le géranium", "la pensée", "l'œillet", "l'érable", "le mûrier", "la bruyère", "l'azalée"], 5
        )
        self.tools, self.held = ["l'arrosoir", "le râteau", "la bêche"], None
        self.want = self.r.choice(self.plants)
        self.goal = f"Sauve {self.want} de la sécheresse"
        self.intro = f"Au jardin, tu vois {', '.join(self.mixed(self.plants + self.tools))}."

    def table(self):
        t = {f"admirer {p}": (str, "Très joli.") for p in self.plants} | {"écouter": (str, "Un merle chante.")}
        if self.held:
            t[f"lâcher {self.held}"] = (self.hold, None)
        else:
            t |= {f"prendre {x}": (self.hold, x) for x in self.tools}
        if self.held == "l'arrosoir":
            t["remplir l'arrosoir"] = (self.flag, "plein", "L'eau déborde.")
            t |= {f"arroser {p}": (self.water, p) for p in self.plants}
        return t

    def hold(self, x):
        self.held = x
        return f"Tu tiens {x}." if x else "Tes mains sont libres."

    def water(self, p):
        if "plein" not in self.f:
            return "Pas une goutte : il est vide."
        self.f.clear()
        return self.end(True, f"Tu arroses {p}.") if p == self.want else f"Tu arroses {p}."

    def idle(self):
        return ["écouter", f"admirer {self.want}", f"admirer {self.r.choice(self.plants)}", "danser"]

    def demo(self):
        if self.r.random() < 0.3:
            x = self.r.choice(self.tools[1:])
            yield from [f"prendre {x}", f"lâcher {x}"]
        yield "prendre l'arrosoir"
        if self.r.random() < 0.4:
            yield f"arroser {self.want}"
        yield from ["remplir l'arrosoir", f"arroser {self.want}"]


class Dba(World):
    """No action list; errors name their arguments; one repair takes a name found only in the error."""

    listed, limit, signals, huh, blockers = False, 10, True, "ERROR: syntax error", True
    GOAL = "Archive table {} to {}"

    def setup(self):
        self.tables = self.r.sample(
            ["orders", "invoices", "users", "events", "refunds", "shipments", "coupons", "reviews", "ledger", "audits"],
            3,
        )
        self.want, self.job = self.r.choice(self.tables), f"job{self.r.randint(100, 999)}"
        self.vault = self.r.choice(["glacier", "tape", "nas", "coldline"])
        self.locked, self.offline = self.r.random() < 0.4 and self.blockers, self.r.random() < 0.4
        self.goal, self.intro = (
            self.GOAL.format(self.want, self.vault),
            f"db> connected. tables: {', '.join(self.tables)}",
        )

    def table(self):
        t = {
            f"cancel {self.job}": (self.clear, "locked", f"{self.job} cancelled"),
            f"mount {self.vault}": (self.clear, "offline", f"{self.vault} mounted"),
        }
        for x in self.tables:
            t |= {
                f"freeze {x}": (self.freeze, x),
                f"copy {x} to {self.vault}": (self.copy, x),
                f"drop {x}": (self.drop, x),
            }
        return t

    def step(self, action):
        obs = super().step(action)
        self.error = obs.startswith("ERROR")
        self.reward = 1.0 if self.won else -0.1 if self.error else 0.0
        return obs

    def clear(self, what, text):
        setattr(self, what, False)
        return text

    def freeze(self, x):
        return f"ERROR: table {x} is locked by {self.job}" if self.locked else self.flag(x, f"{x} is read-only")

    def copy(self, x):
        if x not in self.f:
            return f"ERROR: table {x} is still writable"
        return (
            f"ERROR: cannot write {x}: {self.vault} is offline"
            if self.offline
            else self.flag((x,), f"copied {x} to {self.vault}")
        )

    def drop(self, x):
        return self.end(x == self.want and (x,) in self.f, f"dropped {x}")

    def demo(self):
        freeze, copy = f"freeze {self.want}", f"copy {self.want} to {self.vault}"
        if self.r.random() < 0.2:
            yield copy
        yield freeze
        if self.locked:
            yield from [f"cancel {self.job}", freeze]
        yield copy
        if self.offline:
            yield from [f"mount {self.vault}", copy]
        yield f"drop {self.want}"


class Kiln(World):
    """Two numbers in the goal, both arguments of listed actions, from overlapping ranges; a numbered thing."""

    limit, same = 8, True

    def setup(self):
        self.things = [
            f"{k} {self.r.randint(1, 6)}"
            for k in self.layout.sample(["vase", "bowl", "tile", "jug", "urn", "plate"], 4)
        ]
        self.want, self.set = self.r.choice(self.things), {}
        self.hours = range(1, 7) if self.same else range(10, 70, 10)
        self.need = {"dial": self.r.randint(1, 6), "timer": self.r.choice(self.hours), "load": self.want}
        self.goal = f"Fire the {self.want.split()[0]} at heat {self.need['dial']} for {self.need['timer']} hours"
        self.intro = f"By the kiln: {', '.join(self.things)}."

    def table(self):
        t = {
            f"set {k} to {n}": (self.put, k, n) for k, ns in (("dial", range(1, 7)), ("timer", self.hours)) for n in ns
        }
        return (
            t
            | {f"load {x}": (self.put, "load", x) for x in self.things}
            | {"ignite": (self.end, self.set == self.need, "Whoosh.")}
        )

    def put(self, k, v):
        self.set[k] = v
        return f"In goes {v}." if k == "load" else f"The {k} reads {v}."

    def demo(self):
        yield from [
            f"load {self.want}",
            f"set dial to {self.need['dial']}",
            f"set timer to {self.need['timer']}",
            "ignite",
        ]


class UnflaggedDba(Dba):
    """The caller cannot tell which replies are errors."""

    signals = False
