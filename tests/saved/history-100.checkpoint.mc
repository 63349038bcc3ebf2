[M2] (lifeplane; ends with #END)
#R LifeHistory
#G 100
#C lifeplane checkpoint 1: digest 80e5a15e1d4558a0 at generation 0, with history c1c1a34b6fb872e3
1 0 0 0 2
2 0 0 1 0
1 0 0 5 5
2 0 0 0 3
3 0 0 2 4
4 0 0 5 0
1 2 2 2 2
1 2 0 2 2
1 0 2 0 0
2 7 8 9 7
1 3 3 0 0
1 2 0 2 4
1 0 0 4 0
2 0 11 12 13
2 0 9 0 0
1 0 2 0 6
1 2 0 6 6
2 7 7 16 17
3 10 14 15 18
1 0 0 6 0
2 0 0 20 0
3 0 0 21 0
4 19 22 0 0
5 0 6 0 23
#END
