// The choice between a change made here and one that was made on disk meanwhile.

import { ask } from "../ui/notices.js";
import { call } from "./link.js";

/** Resolves with "mine" once that is saved, with "theirs", or with nothing if the user puts it off. */
export async function settle({ message, conflict }) {
  const choice = await ask(
    message,
    "Your change has not been saved. If you overwrite the file, Undo brings back what is on disk now.",
    { theirs: "Keep the disk's version", mine: "Overwrite with mine" },
  );
  if (choice === "mine") {
    try {
      await call("files.save", conflict);
    } catch (error) {
      if (!error.conflict) throw error;
      return settle(error);
    }
  }
  return choice;
}
