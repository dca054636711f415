// Whole numbers as the command line reads them: 12, 1_000, 1e9+7, 2^59 or 3*2**10-1.

const MAX_POWER = 400n; // far past any number that the page takes

function literal(word) {
  const [, whole, part = "", power = "0"] = /^(\d+(?:_\d+)*|\d{1,3}(?:,\d{3})+)(?:(?:\.(\d+?)0*)?e(\d+))?$/.exec(word) ?? [];
  const zeros = whole && BigInt(power) - BigInt(part.length);
  if (!whole || zeros < 0n || zeros > MAX_POWER) throw new RangeError(word);
  return BigInt(whole.replace(/[_,]/g, "") + part) * 10n ** zeros;
}

function raised(exponent, base) {
  if (exponent > MAX_POWER) throw new RangeError(`${exponent}`);
  return base ** exponent;
}

const product = (term) => term.split("*").reduce((sum, factor) => sum * factor.split("^").map(literal).reduceRight(raised), 1n);

/** A BigInt, or null if the text is no such number. */
export function readInteger(text) {
  const tidy = text.trim().toLowerCase().replace(/\s*([-+*^])\s*/g, "$1").replaceAll("**", "^");
  try {
    return tidy.split(/(?=[-+])/).reduce((sum, term) => sum + (term[0] === "-" ? -1n : 1n) * product(term.replace(/^[-+]/, "")), 0n);
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

/** For a field whose text joins a list with commas. Those that group no digits become semicolons, which are refused. */
export const withoutCommas = (text) =>
  text.replace(/\b\d{1,3}(?:,\d{3})+\b(?!,)/g, (number) => number.replaceAll(",", "")).replaceAll(",", ";");
