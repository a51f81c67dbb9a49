// The two maps, which the page and the server share. A tile is one unit wide, and y grows downward.

/** `#` is a wall, `A` and `B` are the teams' bases, `O` is a portal, `m` a monster, `$` gold and `+` a heart. */
const ARENA = `
###############################
#.......#.........m.....#.....#
#.......#...............#..$..#
#...$...#...###...###...#.....#
#...........#.......#.........#
#...........#...+...#....m....#
###..##.................###..##
#.....#.......................#
#.....#...##.......##.........#
#.........#....m....#...##....#
#....##.................##....#
#..A.##..$.....O.....$..##.B..#
#....##.................##....#
#....##...#....m....#.........#
#.........##.......##...#.....#
#.......................#.....#
##..###.................##..###
#....m....#...+...#...........#
#.........#.......#...........#
#.....#...###...###...#...$...#
#..$..#...............#.......#
#.....#.....m.........#.......#
###############################`;

const DUNGEON = `
#######################
#.....#.......#.......#
#.....#...m...#..m..$.#
#..O..................#
#.....................#
#.....#...+...#.....$.#
###..##.......####..###
#.....####..###.......#
#.$...#.......#..m..$.#
#..m..........#.......#
#........m....#..$.+..#
#.....#.......#.......#
#######################`;

function parse(text) {
  const rows = text.trim().split('\n');
  const tiles = rows.flatMap((row, y) => [...row].map((mark, x) => ({ mark, x: x + 0.5, y: y + 0.5 })));
  const marked = {};
  for (const { mark, x, y } of tiles) {
    marked[mark] ??= [];
    marked[mark].push({ x, y });
  }
  return {
    width: rows[0].length,
    height: rows.length,
    portal: marked.O[0],
    /** The middles of all tiles with this mark. */
    find: (mark) => marked[mark] ?? [],
    isWall: (x, y) => (rows[Math.floor(y)]?.[Math.floor(x)] ?? '#') === '#',
  };
}

export const arena = parse(ARENA);
export const dungeon = parse(DUNGEON);
export const mapOf = (space) => (space === 'default' ? arena : dungeon);
export const BASES = { amber: arena.find('A')[0], blue: arena.find('B')[0] };
