// An async middleware chain that routes, validates and answers JSON requests of many shapes.
const compose = stack => ctx => {
  const dispatch = i => i < stack.length ? stack[i](ctx, () => dispatch(i + 1)) : Promise.resolve();
  return dispatch(0);
};
class HttpError extends Error { constructor(status) { super("status " + status); this.status = status; } }
const RESOURCES = ["users", "posts", "carts", "teams", "files", "notes", "tasks", "plans"];
const schemas = Object.fromEntries(RESOURCES.map(name => [name, { [name + "Name"]: "string", amount: "number" }]));
const totals = {};
const app = compose([
  async (ctx, next) => {
    try { await next(); } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      ctx.status = error.status;
    }
  },
  (ctx, next) => { if (ctx.headers.authorization) ctx.user = ctx.headers.authorization.slice(7); return next(); },
  (ctx, next) => { if (ctx.headers["accept-language"]) ctx.locale = ctx.headers["accept-language"]; return next(); },
  (ctx, next) => { ctx.params = /^\/api\/(?<resource>\w+)\/(?<id>\d+)$/.exec(ctx.url).groups; return next(); },
  async (ctx, next) => {
    ctx.body = JSON.parse(await ctx.text());
    for (const [field, type] of Object.entries(schemas[ctx.params.resource])) {
      if (typeof ctx.body[field] !== type) throw new HttpError(422);
    }
    await next();
  },
  async ctx => {
    const { resource, id } = ctx.params;
    totals[resource] = (totals[resource] ?? 0) + ctx.body.amount;
    ctx.status = 200;
    ctx.response = JSON.stringify({ id: Number(id), ...ctx.body, owner: ctx.user });
  },
]);
function request(n) {
  const resource = RESOURCES[n % 8], headers = { host: "shop" };
  if (n % 3) headers.authorization = "Bearer user" + n % 17;
  if (n % 5 < 2) headers["accept-language"] = "fr";
  const body = { [resource + "Name"]: "n" + n, ...(n % 7 < 3 && { draft: true }), amount: n % 50 ? 2 : "two" };
  return { url: `/api/${resource}/${n}`, headers, text: async () => JSON.stringify(body) };
}
(async () => {
  const N = 4500;
  let rejected = 0, bytes = 0;
  for (let n = 0; n < N; n += 20) {
    const batch = Array.from({ length: 20 }, (_, i) => request(n + i));
    await Promise.all(batch.map(app));
    for (const ctx of batch) ctx.status === 200 ? bytes += ctx.response.length : rejected++;
  }
  const sum = Object.values(totals).reduce((a, b) => a + b);
  if (rejected !== N / 50 || sum !== 2 * (N - rejected)) throw new Error(`wrong totals: ${rejected}, ${sum}`);
  console.log("bytes", bytes, "rejected", rejected);
})();
