import { CsvError, type Options, parse } from 'csv-parse/sync';
import { TraceError } from './trace.ts';

/** In the order in which they are tried. A space stands for any run of spaces and tabs. */
export const SEPARATORS = ['\t', ';', ',', '|', ' '] as const;

export type Separator = (typeof SEPARATORS)[number];

/** The start of a comment or of a Markdown fence. A spreadsheet's `#N/A` is a cell that is wrong, and no comment. */
export const COMMENT = /^[ \t]*(?:#(?!N\/A|DIV\/0!|REF!|VALUE!|NAME\?|NUM!)#*|%+|\/\/|```)/gm;

/** The parser knows one kind of comment, so every kind is turned into this character, which no text holds. */
const COMMENT_MARK = '\x01';

const QUOTE_CAUSES: Record<string, string> = {
  CSV_QUOTE_NOT_CLOSED: 'a quote is opened and never closed',
  CSV_NON_TRIMABLE_CHAR_AFTER_CLOSING_QUOTE: 'text follows a closing quote',
};

function dialect(separator: Separator): Options {
  return {
    delimiter: separator === ' ' ? [' ', '\t'] : separator,
    // Only so is a quote seen behind ", ". With blanks as separators it would swallow empty cells.
    ltrim: separator !== ' ' && separator !== '\t',
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
  };
}

function tidy(record: string[], separator: Separator): string[] {
  const cells = (separator === ' ' ? record.filter((cell) => cell !== '') : record).map((cell) => cell.trim());
  while (cells.at(-1) === '') cells.pop();
  return cells;
}

/** The cells of one line, without the empty ones at its end. None if its quotes do not pair. */
export function splitLine(line: string, separator: Separator): string[] {
  try {
    return tidy(parse(line, dialect(separator))[0] ?? [], separator);
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

/** Visits each row of `text` that is neither blank nor a comment. `firstRow` is the number of its first line. */
export function forEachRow(
  text: string,
  separator: Separator,
  firstRow: number,
  visit: (cells: string[], row: number) => void,
): void {
  // Behind a separator a comment is a blank row, which the parser reports, so `row` misses no line.
  let row = firstRow;
  const marked = text.replace(COMMENT, `${separator}${COMMENT_MARK}`);
  try {
    parse(marked, {
      ...dialect(separator),
      comment: COMMENT_MARK,
      on_record: (record: string[], { lines }: { lines: number }): null => {
        const cells = tidy(record, separator);
        if (cells.length > 0) visit(cells, row);
        row = firstRow + lines;
        return null;
      },
    });
  } catch (error) {
    throw error instanceof CsvError ? new TraceError(QUOTE_CAUSES[error.code] ?? 'the quotes do not pair', row) : error;
  }
}
