"""Hex, after Piet Hein and John Nash: seat 1 joins top and bottom, and seat 2 left and right."""

from sim.kit import Board, Counter, Flag, Script, Tabletop, Whole


class Components:
    board = Board(hexes=("size", "size"))
    stone = Counter(None, on="board")


def play(game: Tabletop) -> None:
    board = game.board
    for player in game.turns():
        if game.rules.swap and game.length == 2 and player.choose("swap", [True, False]):
            # The first stone is mirrored, so that it serves its new owner's sides as it served the old.
            cell = board.filled[0]
            cell.stone = None
            board[cell.y, cell.x].stone = player
        else:
            player.choose("place", board.empty).stone = player
        start, goal = (board.top, board.bottom) if player.seat == 0 else (board.left, board.right)
        if board.connects(start, goal, by=board.held_by(player)):
            player.score = 1
            game.end("joined")


ABOUT = "Fill a cell in turn; whoever joins their own two sides of the board wins."
RULES = [
    Whole("size", 7, "The cells along each side.", "printed", low=2, high=19),
    Flag("swap", False, "Seat 2 may take over the first move.", "printed"),
]
GAME = Script(name="hex", about=ABOUT, components=Components, play=play, parameters=RULES, tracks_lead=False)
