// Asks for the console's token, and keeps it for as long as the tab is open.

import { byId } from "./dom.js";

const KEY = "dateline-token";
let asking = null;

export const currentToken = () => sessionStorage.getItem(KEY);

/** Settles once the user has given a token. Requests that are refused together share one dialog. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("token-dialog");
    byId("token-problem").hidden = currentToken() === null;
    dialog.onclose = () => {
      const token = byId("token").value.trim();
      if (token && dialog.querySelector("form").checkValidity()) sessionStorage.setItem(KEY, token);
      byId("token").value = "";
      asking = null;
      resolve();
    };
    dialog.showModal();
  });
  return asking;
}
