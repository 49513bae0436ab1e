; A program for lisp.c: all the ways to put six queens on a board so that none attacks another.

(define safe?
  (lambda (row others distance)
    (if (pair? others)
        (if (= row (car others)) ()
            (if (= (* distance distance) (* (- row (car others)) (- row (car others)))) ()
                (safe? row (cdr others) (+ distance 1))))
        t)))

(define found ())

(define place
  (lambda (size left row others)
    (if (= left 0) (set! found (cons others found))
        (if (< size row) ()
            (begin (if (safe? row others 1) (place size (- left 1) 1 (cons row others)) ())
                   (place size left (+ row 1) others))))))

(begin (place 6 6 1 ()) found)

; A closure that changes its own frame, and a list that is changed in place.

(define countdown ((lambda (n) (lambda () (set! n (- n 1)) n)) 0))

(define number!
  (lambda (list)
    (if (pair? list) (begin (set-car! list (cons (countdown) (car (car list)))) (number! (cdr list))) 'done)))

(begin (number! found) found)
