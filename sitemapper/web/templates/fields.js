// What the fields do besides being sent: the login, the folded options, and errors.

const byId = (id) => document.getElementById(id);

function asUrl(typed) {
  try {
    return new URL(/^\w+:\/\//.test(typed.trim()) ? typed : `https://${typed.trim()}`);
  } catch {
    return null;
  }
}

function guardLogin(login) {
  const [start, name, password, key] = ["start", "login_name", "login_password", "kept_login"].map(byId);
  const origin = () => asUrl(byId("home")?.checked ? byId("home-choice").dataset.url : start.value)?.origin;
  // A login belongs to the site that it was first sent to.
  let owner = login.dataset.origin;

  function checkAddress() {
    if (owner && origin() && origin() !== owner) {
      const note = byId("login-note");
      // The Scan button must not move away from a click that has begun.
      note.style.height = `${note.offsetHeight}px`;
      if (name.value || key.value) note.textContent = "The login was dropped, as this is another site.";
      owner = name.value = password.value = password.placeholder = key.value = "";
    }
    // In the address, the browser would show a password and remember it.
    const url = !/^\s*mailto:/i.test(start.value) && asUrl(start.value);
    if (url && (url.username || url.password)) {
      const decoded = (text) =>
        new URLSearchParams(`a=${text.replace(/[+&]/g, encodeURIComponent)}`).get("a");
      [name.value, password.value, key.value] = [decoded(url.username), decoded(url.password), ""];
      url.username = url.password = "";
      [start.value, owner] = [url.href, url.origin];
    }
  }
  start.onchange = checkAddress;
  // A password that is typed anew is meant for whatever address it is sent with.
  if (!("refused" in login.dataset)) password.oninput = () => (owner = key.value = "");
  start.form.onsubmit = () => {
    checkAddress();
    owner = origin();
    reveal(false);
  };

  function reveal(isShown) {
    password.type = isShown ? "text" : "password";
    byId("reveal").ariaPressed = String(isShown);
  }
  byId("reveal").onclick = () => reveal(password.type === "password");

  if ("refused" in login.dataset) {
    const asked = fetch(`${ROOT}refused-password`, {
      method: "POST",
      body: new URLSearchParams({ kept_login: key.value }),
    });
    asked.then((answer) => answer.json()).then((typed) => key.value && (password.value ||= typed));
  }
}

/** Name the folded options that differ from the usual, and return whether there are any. */
function nameChangedOptions() {
  const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? "on" : "") : field.value.trim());
  const changed = [...document.querySelectorAll("[data-usual]")].filter(
    (field) => valueOf(field) !== field.dataset.usual,
  );
  const names = changed.map((field) => field.labels[0].textContent.trim());
  byId("changed").textContent = names.length ? `(${names.length} changed)` : "";
  byId("changed").title = names.join(", ");
  return names.length > 0;
}

/** The first error may lie far below the window, among the other options. */
function showFirstError(message) {
  const field =
    document.querySelector("#login_password[aria-invalid]") ?? document.querySelector("[aria-invalid]");
  (field ?? message).focus({ preventScroll: true });
  message.scrollIntoView({ block: "center" });
}

if (byId("login")) guardLogin(byId("login"));
if (byId("options")) {
  byId("options").oninput = nameChangedOptions;
  // On the way Back, a browser puts back what was typed only as it shows the page.
  addEventListener("pageshow", () => setTimeout(() => (byId("options").open ||= nameChangedOptions())));
  nameChangedOptions();
}
if (document.querySelector("form [role=alert]")) showFirstError(document.querySelector("form [role=alert]"));
else byId("output")?.scrollIntoView();
