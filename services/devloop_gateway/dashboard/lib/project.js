import { ROOT } from "./api.js";
import { createContext, useContext } from "./html.js";
import { roleAllows } from "./session.js";

export const ProjectContext = createContext(null);

/** The project's record, with its `api` path, the address of a page of its `site`s, and whether it is `closed`. */
export const useProject = () => useContext(ProjectContext);

export const withPaths = (project) => ({
  ...project,
  api: `/projects/${project.pid}`,
  site: (path) => `${ROOT}/projects/${project.pid}/${path}`,
  closed: ["shipped-final", "abandoned"].includes(project.status),
});

/** Whether to offer an operation, by its id in the OpenAPI document. */
export function useCan() {
  const project = useProject();
  // What was shipped may still be verified, synced and archived.
  const finishes = (operation) => operation.endsWith("_change") && !["cancel_change", "reopen_change"].includes(operation);
  const open = (operation) => !project?.closed || (project.status !== "abandoned" && finishes(operation));
  return (operation) => !operation || (open(operation) && roleAllows(operation));
}
