// A data folder's table in a process that can be killed: it answers each `[method, ...arguments]` that it is sent.
import { openDataFolder } from "../../lib/local/data-folder.ts";
import { Table } from "../../lib/store/table.ts";

const table = new Table((await openDataFolder(process.argv[2])).items);
const calls = {
  append: (key, text) => table.change(key, (value = "") => value + text),
  async list(range) {
    const found = [];
    for await (const { sk, value } of table.all(range)) found.push([sk, value]);
    return found;
  },
};
process.on("message", async ([method, ...given]) => {
  process.send({ result: await (calls[method] ?? table[method]).apply(table, given) });
});
process.send({});
