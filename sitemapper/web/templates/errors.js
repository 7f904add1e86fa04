{
  // The first error may lie far below the window, among the other options.
  const message = document.querySelector("form .error");
  const field = message?.closest(".field, .choice, fieldset")?.querySelector("input:enabled, select, textarea");
  (field ?? message)?.focus({ preventScroll: true });
  message?.scrollIntoView({ block: "center" });
}
