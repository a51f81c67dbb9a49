/** Calls a dev fleet's server API. */
export const callerOf = (world) => async (method, path, body?) => {
  const headers = { authorization: `Bearer ${world.apiKey}`, ...(body && { 'content-type': 'application/json' }) };
  const reply = await fetch(`${world.url}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  return { status: reply.status, ...(await reply.json()) };
};
