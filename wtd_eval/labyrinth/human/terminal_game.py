"""A game in the terminal. It shows, asks and saves until the run ends or the person stops."""

import shlex

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.locks import locked
from wtd_eval.core.reply import Reply
from wtd_eval.core.terminal import printable
from wtd_eval.labyrinth.game import Choice
from wtd_eval.labyrinth.human.save_folder import SaveFolder
from wtd_eval.labyrinth.human.saves import Save, conversation_of, read_save, write_save
from wtd_eval.labyrinth.human.screen import Screen
from wtd_eval.labyrinth.prompt.replies import reply_for

HELP = "Type rules for the rules, log for the whole log, or quit to stop. Every choice is saved."


class TerminalGame:
    def __init__(self, folder: SaveFolder, seed: int | None) -> None:
        self._folder, self._screen = folder, Screen()
        self._save = folder.take(seed)
        self._conversation = conversation_of(self._save)
        self._entries_shown = 0
        self.save_path = folder.save_path(self._save.seed)

    def play(self) -> None:
        """Play to the end and log the run. Raises `EOFError` if the person stops first."""
        self._keep(self._save)  # A folder that cannot be written fails now.
        self._greet()
        while not self._conversation.ending:
            self._show()
            reply = reply_for(self._ask(), self._conversation.view)
            self._keep(self._save.then(reply))
            self._conversation.answer(Reply(text=reply))
        self._show_log()
        self._finish()

    def _greet(self) -> None:
        save = self._save
        if not save.replies:
            self._screen.rules(self._conversation.setup.texts.system)
        begun = "Resuming" if save.replies else "Starting"
        self._screen.note(f"{begun} {save.setup.label}, seed {save.seed}, as {save.name}.", "bold")
        if not save.replies and save.seed in self._folder.logged():
            self._screen.note("You have played this seed before, so this is no fair test.", "red")
        self._screen.note(HELP)

    def _show(self) -> None:
        if self._show_log():
            self._screen.turn(*self._conversation.turns[-1].exchanges[0].sections)
        if self._conversation.exchange.kind == "coin":
            self._screen.coin(*self._conversation.exchange.sections)

    def _show_log(self) -> bool:
        """Show the log's new entries, and say whether there were any."""
        log = self._conversation.log
        new, self._entries_shown = log[self._entries_shown :], len(log)
        if new:
            self._screen.log(new)
        return bool(new)

    def _ask(self) -> Choice:
        conversation = self._conversation
        while True:
            typed = _read_line()
            match typed.strip().lower():
                case "quit" | "exit" | "q":
                    raise EOFError
                case "rules" | "help" | "?":
                    self._screen.rules(conversation.setup.texts.system)
                    self._screen.note("Type log to see where you are again.")
                case "log":
                    self._entries_shown = 0
                    self._show()
                case _:
                    if choice := conversation.read(Reply(text=typed)):
                        return choice
                    numbers = f"a number from 1 to {len(conversation.view.actions)}"
                    wanted = "FLIP or PASS" if conversation.view.offer else numbers
                    self._screen.note(f"Type {wanted} (or rules, log or quit).", "yellow")

    def _keep(self, save: Save) -> None:
        with locked(self.save_path):
            # A save that is gone was finished elsewhere if its log is there, or else is put back.
            if self.save_path.exists():
                overtaken = read_save(self.save_path) != self._save
            else:
                overtaken = self._folder.log_path(save).exists()
            if overtaken:
                raise BadInput(
                    "This game has moved on in another terminal. Run this again to join it."
                )
            write_save(self.save_path, save)
        self._save = save

    def _finish(self) -> None:
        """The save goes last, so a crash at any point leaves a game that ends in one log."""
        path = self._folder.log_path(self._save)
        if not path.exists():
            self._screen.note("Writing the log...")
            from wtd_eval.labyrinth.human.log import write_log  # Inspect takes seconds to load.

            write_log(self._save, path)
        self.save_path.unlink(missing_ok=True)
        self._screen.note(printable(f"Logged as human/{self._save.name} in {path}"), "none")
        self._screen.note(printable(f"Lift the dark with: wtd replay {shlex.quote(str(path))}"))


def _read_line() -> str:
    try:
        return printable(input("> "))
    except UnicodeDecodeError:
        return ""
