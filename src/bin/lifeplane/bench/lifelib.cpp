// Makes lifelib a program that can be timed as the others are. It prints the final population.
// Its arguments are the algorithm, the generations, the megabytes that it may use, and the file.

#include <iostream>
#include <string>

#include "pattern2.h"
#include "streamlife.h"
#include "upattern.h"

int main(int count, char** words) {
    if (count != 5) return 2;
    const std::string algorithm = words[1], file = words[4];
    const uint64_t generations = std::stoull(words[2]), megabytes = std::stoull(words[3]);
    const auto advance = [&](apg::lifetree_abstract<uint32_t>& nodes) {
        std::cout << apg::pattern(&nodes, file).advance2(generations).popcount(MODULUS) << '\n';
    };

    if (algorithm == "StreamLife") {
        apg::streamtree<uint32_t, 1> nodes(megabytes);
        advance(nodes);
        return 0;
    }
    apg::lifetree<uint32_t, 1> nodes(megabytes);
    if (algorithm == "HashLife") {
        advance(nodes);
        return 0;
    }
    // Tiles take two generations at a time.
    apg::pattern start(&nodes, file);
    if (generations % 2 == 1) start = start.advance(1);
    std::vector<apg::bitworld> layers(1, start.flatlayer(0));
    apg::upattern<apg::VTile28, 28, 28> tiles;
    tiles.insertPattern(layers);
    tiles.advance(0, 0, generations - generations % 2);
    std::cout << tiles.totalPopulation() << '\n';
}
