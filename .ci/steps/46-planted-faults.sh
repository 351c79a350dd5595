# The driver suite catches every fault that is planted in a driver.
tests/conform/catch-rate.sh
