// Carries a line from the page to Python's worker, which `input()` has blocked.
//
// A blocked worker receives no message, and plain HTTP offers neither shared memory nor a service
// worker. But the worker can still test whether a blob's address is alive. So it lends the page one
// address for each bit, and the page writes a 1 by revoking it; the first few mean "written".
// WebKit keeps alive an address that is being tested as it is revoked, so those are tested in turn.

const FLAGS = 4;
const BYTES = 8;
const NEWLINE = 10;

function isRevoked(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

let neverSet;

function sleep(milliseconds) {
  neverSet ??= new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
  Atomics.wait(neverSet, 0, 0, milliseconds);
}

/** In the worker. `lend` passes the addresses, as one string, to the page's `LineWriter`. */
export function readLine(prompt, parentHeader, lend) {
  postMessage({ _kernelMessage: { type: "input_request", content: { prompt, password: false }, parentHeader } });
  const blob = new Blob([]);
  const bytes = [];
  while (bytes.at(-1) !== NEWLINE) {
    const addresses = Array.from({ length: FLAGS + 8 * BYTES }, () => URL.createObjectURL(blob));
    const bits = addresses.slice(FLAGS);
    lend(addresses.join(" "));
    for (let turn = 0; !isRevoked(addresses[turn % FLAGS]); turn++) sleep(bytes.length ? 5 : 50);
    for (let start = 0; start < bits.length && bytes.at(-1) !== NEWLINE; start += 8) {
      bytes.push(bits.slice(start, start + 8).reduce((byte, bit) => 2 * byte + isRevoked(bit), 0));
    }
    addresses.forEach((address) => URL.revokeObjectURL(address));
  }
  return new TextDecoder().decode(Uint8Array.from(bytes.slice(0, -1)));
}

/** In the page. The line and the addresses may come in either order. */
export class LineWriter {
  #bytes = [];
  #addresses = null;

  write(line) {
    this.#bytes = [...new TextEncoder().encode(line.split("\n")[0]), NEWLINE];
    this.#flush();
  }

  borrow(addresses) {
    this.#addresses = addresses.split(" ");
    this.#flush();
  }

  #flush() {
    if (!this.#addresses || !this.#bytes.length) return;
    const [flags, bits] = [this.#addresses.slice(0, FLAGS), this.#addresses.slice(FLAGS)];
    const bytes = this.#bytes.splice(0, BYTES);
    this.#addresses = null;
    bits.forEach((bit, rank) => (bytes[rank >> 3] << (rank % 8)) & 128 && URL.revokeObjectURL(bit));
    flags.forEach((flag) => URL.revokeObjectURL(flag));
  }
}
