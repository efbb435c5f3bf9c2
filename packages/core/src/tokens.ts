const CJK = /[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]/g;

/** Tokenizers differ, but all come near four letters, or one Chinese, Japanese or Korean character, a token. */
const LETTERS_PER_TOKEN = 4;

export function estimateTokens(text: string): number {
  const wide = text.match(CJK)?.length ?? 0;
  return wide + Math.ceil((text.length - wide) / LETTERS_PER_TOKEN);
}
