/** For `catch`: turns the errors with these codes into `undefined`, and throws any other. */
export const ignore =
  (...codes) =>
  (error) => {
    if (!codes.includes(error.code)) throw error;
  };
