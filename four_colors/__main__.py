from four_colors.packages import ours

if __name__ == "__main__":
    with ours():
        from server.cli import main

        main()
