export async function load(name) {
  const response = await fetch(`/daten/${name}.json`);
  return response.ok ? response.json() : null;
}

export function setTitle(title) {
  document.title = `${title} – Branchenbuch Erlenau`;
}
