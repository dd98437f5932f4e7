import sys

turn = 0
for line in sys.stdin:
    if line.startswith("D_DONE"):
        if turn == 6:
            sys.exit("no move found")
        print("m u_1 n,D_FINISH".replace(",", "\n"), flush=True)
        turn += 1
