interface Listed {
  run: string;
  failure?: string;
}

/** Of the workers that are listed, oldest first, those whose run the world shows: the oldest that has not stopped. */
export function leadingWorkers<Worker extends Listed>(listed: readonly Worker[]): Worker[] {
  const sound = listed.filter(({ failure }) => !failure);
  const workers = sound.length > 0 ? sound : listed;
  return workers.filter(({ run }) => run === workers[0].run);
}
