#include "fuzz/load/guarded_inputs.hpp"

#include <csignal>
#include <cstring>

#include "fuzz/load/library.hpp"

namespace ruins::os {
namespace {

class GuardedInputs : public harness::Inputs {
  public:
    GuardedInputs() {
        the_one = this;
        struct sigaction action{};
        action.sa_sigaction = on_fault;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        ::sigaction(SIGSEGV, &action, &earlier_action_);
    }

    const Piece* copy(std::size_t number, std::span<const Piece> pieces, bool guard_end) override {
        Place& place = places_[number];
        while (number >= places_used_) add_place();
        if (!place.is_guarded) guard(number);
        // An engine that strays within the page finds the same there after any other game.
        Piece* const page = ours_ + number * page_;
        std::memcpy(page + place.offset, filler_.data() + place.offset, place.size);
        place.size = pieces.size();
        place.offset = guard_end ? page_ - place.size : 0;
        std::memcpy(page + place.offset, pieces.data(), place.size);
        return their_page(number) + place.offset;
    }

    harness::StrayAccess take_stray_access(std::size_t number) override {
        return std::exchange(places_[number].stray, {});
    }

  private:
    struct Place {
        std::size_t offset = 0;
        std::size_t size = 0;
        bool is_guarded = false;
        harness::StrayAccess stray{};
    };

    static constexpr std::size_t kPlaces = 2 * harness::CallBuffer::kGames;
    static constexpr std::size_t kPagesInAPlace = 3;
    static inline GuardedInputs* the_one = nullptr;

    Piece* their_page(std::size_t number) const {
        return theirs_ + (number * kPagesInAPlace + 1) * page_;
    }

    /// No two neighbours match, so the chain of an engine that runs off the wall soon ends.
    std::vector<Piece> filler() const {
        std::vector<Piece> pieces(page_);
        for (std::size_t i = 0; i < page_; ++i) pieces[i] = 1 + i % kColours;
        return pieces;
    }

    void add_place() { std::memcpy(ours_ + places_used_++ * page_, filler_.data(), page_); }

    void guard(std::size_t number) {
        Piece* const page = their_page(number);
        if (::mprotect(page - page_, kPagesInAPlace * page_, PROT_NONE) != 0 ||
            ::mmap(page, page_, PROT_READ, MAP_SHARED | MAP_FIXED, file_.get(),
                   static_cast<off_t>(number * page_)) == MAP_FAILED)
            throw_errno("cannot guard an engine's input");
        places_[number].is_guarded = true;
    }

    /// False if `address` is none of ours.
    bool let_through(const void* address) {
        // A page is first opened for reading, so an access that faults again is a write.
        static thread_local const void* last_address = nullptr;
        const std::size_t offset =
            reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(theirs_);
        const std::size_t number = offset / page_ / kPagesInAPlace;
        if (number >= places_used_) return false;
        Place& place = places_[number];
        Piece* const page = theirs_ + offset / page_ * page_;
        const bool is_write =
            page == their_page(number) || (!place.is_guarded && address == last_address);
        last_address = address;
        if (place.is_guarded || is_write)
            place.stray = {true, is_write,
                           static_cast<int>(theirs_ + offset - their_page(number) - place.offset)};
        place.is_guarded = false;
        if (::mprotect(page, page_, PROT_READ | PROT_WRITE) != 0) return false;
        if (is_write) return true;
        std::memcpy(page, filler_.data(), page_);
        return ::mprotect(page, page_, PROT_READ) == 0;
    }

    static void on_fault(int number, siginfo_t* fault, void* /*context*/) {
        const bool was_sent = fault->si_code <= 0;
        if (!was_sent && the_one->let_through(fault->si_addr)) return;
        // The access is then made again, and meets the handler that was there before.
        ::sigaction(number, &the_one->earlier_action_, nullptr);
        if (was_sent) ::raise(number);
    }

    const std::size_t page_ = ::sysconf(_SC_PAGESIZE);
    const Descriptor file_ = memory_file(kPlaces * page_);
    /// The same pages twice, so that we can write what the library cannot.
    Piece* const ours_ = static_cast<Piece*>(mapped(kPlaces * page_, file_));
    Piece* const theirs_ = static_cast<Piece*>(::mmap(
        nullptr, kPlaces* kPagesInAPlace* page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    const std::vector<Piece> filler_ = filler();
    std::array<Place, kPlaces> places_{};
    std::size_t places_used_ = 0;
    struct sigaction earlier_action_{};
};

}  // namespace

harness::Inputs& guarded_inputs() {
    static GuardedInputs inputs;
    return inputs;
}

}  // namespace ruins::os
